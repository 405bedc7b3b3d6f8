farfield_program(dialect_float REAL float VECTORS 2 SOURCES dialect.cl)
farfield_program(dialect_double REAL double VECTORS 2 SOURCES dialect.cl)
