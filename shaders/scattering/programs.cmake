farfield_program(scattering_sum REAL double VECTORS 4
    SOURCES arguments.h points.cl special/elementary.cl form_factor.cl direct_sum.cl)
farfield_program(scattering_matrix REAL double VECTORS 3 SOURCES arguments.h matrix_product.cl harmonics.cl)
farfield_program(scattering_stencil REAL double VECTORS 1
    SOURCES arguments.h points.cl lagrange.cl radius_grid.cl resample.cl)
farfield_program(scattering_steps REAL double VECTORS 2 SOURCES arguments.h special/elementary.cl stepped_sum.cl)
farfield_model_programs()
