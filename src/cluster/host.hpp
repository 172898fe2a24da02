#pragma once

#include <string>

namespace arcbatt::cluster {

/// Whether a launcher started this process as one of several ranks.
bool has_peers();

/// Tells Open MPI to use shared memory when every rank is on this host and the user has chosen no
/// transport. Probing for networks takes about 0.2 s.
void skip_network_probing();

std::string host_name();

/// The cores that this process may run on.
int usable_cores();

}  // namespace arcbatt::cluster
