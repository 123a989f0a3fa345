add_subdirectory(common)
add_subdirectory(assemble)
add_subdirectory(bfs)
add_subdirectory(particles)
