/* Preloaded before the drop-in, this leaves the time of ScaLAPACK and MPI. */
__attribute__((visibility("default"))) void dgemm_(void)
{
}
