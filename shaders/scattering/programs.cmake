farfield_program(scattering_sum REAL double VECTORS 4 SOURCES arguments.h points.cl form_factor.cl direct_sum.cl)
farfield_program(scattering_table REAL double VECTORS 3
    SOURCES arguments.h points.cl lagrange.cl radius_grid.cl matrix_product.cl harmonics.cl resample.cl)
