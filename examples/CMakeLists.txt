swivel_add_subdirectories()
