#include "cli/program.hpp"

int main(int argc, char** argv) { return arcbatt::cli::run_program(argc, argv); }
