#include "cli/version.hpp"

#include "build_facts.hpp"
#include "cluster/mpi_version.hpp"
#include "io/hdf5/version.hpp"
#include "kernels/isa.hpp"

namespace arcbatt::cli {

std::string version_number() { return build::kVersion; }

std::string version_text() {
  std::string isas;
  for (const kernels::Isa isa : kernels::supported_isas()) {
    isas.append(isas.empty() ? "" : ", ").append(kernels::isa_name(isa));
  }
  return "arcbatt " + version_number() + "\nCPU:      " + isas +
         " (those that this processor runs)" + "\nCUDA:     " + build::kCuda +
         "\nMPI:      " + cluster::mpi_version() + "\nHDF5:     " + io::hdf5_version() +
         "\nCompiler: " + build::kCompiler;
}

}  // namespace arcbatt::cli
