farfield_program(probe_float REAL float VECTORS 4 SOURCES probe.cl)
farfield_program(probe_double REAL double VECTORS 4 SOURCES probe.cl)
