find_package(Python3 REQUIRED)
foreach(part command loader)
  add_test(NAME bundle_${part} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${part}_test.py)
  set_tests_properties(bundle_${part} PROPERTIES ENVIRONMENT
    "CUDAWAY_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/programs")
endforeach()
set_tests_properties(bundle_loader PROPERTIES COST 1000)
