def turn(S, I):
    return mir_rot_t(I, a_mr(S))
