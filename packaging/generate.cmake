# Runs at installation, with `program` and `made` set: writes the files that are not in the tree.

# write(FILE COMMAND ... [COMMAND ...]): what a pipeline prints.
function(write name)
  # An earlier installation may have been root's.
  file(REMOVE ${made}/${name})
  execute_process(${ARGN} OUTPUT_FILE ${made}/${name} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT EXISTS ${program})
  message(FATAL_ERROR "Seamline is not built yet. Run: cmake --build build --target seamline")
endif()
write(seamline.1.gz COMMAND ${program} reference man COMMAND gzip -9n)
write(seamline.bash COMMAND ${program} reference bash)
write(_seamline COMMAND ${program} reference zsh)
write(seamline.fish COMMAND ${program} reference fish)
write(changelog.gz COMMAND gzip -9nc ${made}/changelog)
