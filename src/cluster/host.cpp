#include "cluster/host.hpp"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <thread>

namespace arcbatt::cluster {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool user_chose_a_transport() {
  const std::string_view btl = variable("OMPI_MCA_btl");
  const std::string settings = std::string(variable("HOME")) + "/.openmpi/mca-params.conf";
  // A list that names `self` is already meant for ob1, the layer that is asked for below.
  const bool btl_suits_ob1 = btl.empty() || btl.starts_with("self,") || btl.ends_with(",self");
  return !variable("OMPI_MCA_pml").empty() || !variable("OMPI_MCA_mtl").empty() || !btl_suits_ob1 ||
         btl.starts_with('^') || access(settings.c_str(), F_OK) == 0;
}

}  // namespace

bool has_peers() {
  // Slurm's own variables say nothing: the batch shell has them too.
  const std::string_view size = variable("OMPI_COMM_WORLD_SIZE");
  if (!size.empty()) return size != "1";
  return !variable("PMIX_RANK").empty() || !variable("PMI_RANK").empty();
}

void skip_network_probing() {
  const std::string_view size = variable("OMPI_COMM_WORLD_SIZE");
  const bool one_host = !size.empty() && size == variable("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (!one_host || user_chose_a_transport()) return;
  setenv("OMPI_MCA_pml", "ob1", 1);
  // A site that runs on UCX may have turned off the transports that ob1 needs.
  setenv("OMPI_MCA_btl", "self,vader", 0);
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

int usable_cores() {
  cpu_set_t cores;
  // The call fails on a host with more cores than a `cpu_set_t` holds.
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace arcbatt::cluster
