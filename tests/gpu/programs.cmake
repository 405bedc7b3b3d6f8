farfield_program(dialect_float REAL float VECTORS 2 SOURCES dialect.cl)
farfield_program(dialect_double REAL double VECTORS 2 SOURCES dialect.cl)
farfield_program(quad_step REAL double DEFINES LIMBS=5
    SOURCES ../../shaders/fractal/complex.cl ../../shaders/fractal/arithmetic_quad.cl quad_step.cl)
set(special arguments.h wavevector.cl special/elementary.cl special/bessel.cl special/complex.cl special/powers.cl
    special/transcendental.cl)
list(TRANSFORM special PREPEND ../../shaders/scattering/)
farfield_program(special_functions REAL double SOURCES ${special} special_functions.cl)
