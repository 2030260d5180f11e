seamline_test(raw_guess LIBRARIES seamline_demo seamline_jobs)
foreach(suite footage export import)
  seamline_test(${suite} LIBRARIES seamline_jobs)
endforeach()
