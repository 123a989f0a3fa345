# Finds MPI for tests, which may run as root, in a container and with more ranks than cores.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

# mpi_test_properties(TEST...). Other MPIs than Open MPI need no such settings.
function(mpi_test_properties)
  set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
    OMP_PROC_BIND=false OMP_WAIT_POLICY=passive
    # MPI libraries do not free all that they allocate.
    LSAN_OPTIONS=detect_leaks=0)
  # Launchers that start at once can race for their session folder.
  set_tests_properties(${ARGN} PROPERTIES ENVIRONMENT "${environment}" RESOURCE_LOCK mpi)
endfunction()
