# SPDX-License-Identifier: Apache-2.0
"""A recipe for Spack 1.0 or later. Untested: no Spack has run it."""

# Only Spack's own interpreter has these modules, so mypy sees CMakePackage as Any.
from spack.package import depends_on, license, variant, version  # type: ignore[import-not-found]
from spack_repo.builtin.build_systems.cmake import CMakePackage  # type: ignore[import-not-found]


class Kohort(CMakePackage):  # type: ignore[misc]
    """Cooperative primitives for Kokkos: subgroup operations, merged atomics, tile loads, scans
    and sorts. There is no address to download from, so install a checkout with spack dev-build."""

    license("Apache-2.0")

    version("0.2.0")

    variant("checks", default=False, description="Check preconditions at run time")
    variant("portable", default=False, description="Use the portable back end on GPUs too")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("kokkos@4.5:")

    # Kohort is headers alone, so the card is Kokkos's to name: ^kokkos amdgpu_target=gfx90a.
    for vendor in ("cuda", "rocm", "sycl"):
        variant(vendor, default=False, description=f"Use a Kokkos with +{vendor}")
        depends_on(f"kokkos+{vendor}", when=f"+{vendor}")

    def cmake_args(self) -> list[str]:
        return [
            self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx),
            self.define("KOHORT_BUILD_TESTS", False),
            self.define("KOHORT_BUILD_EXAMPLES", False),
            self.define_from_variant("KOHORT_ENABLE_CHECKS", "checks"),
            self.define_from_variant("KOHORT_FORCE_PORTABLE", "portable"),
        ]
