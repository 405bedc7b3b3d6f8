function(fractal_program name kernel arithmetic limbs)
    cmake_parse_arguments(PARSE_ARGV 4 fractal "" "REAL;VECTORS" "DEFINES")
    farfield_program(${name} REAL ${fractal_REAL} VECTORS ${fractal_VECTORS} DEFINES LIMBS=${limbs} ${fractal_DEFINES}
        SOURCES escape_word.h layout.h complex.cl arithmetic_${arithmetic}.cl pixels.cl ${kernel}.cl)
endfunction()

# Wide steps have enough independent work within them. A processor has doubles, so the pairs are not tuned for it.
fractal_program(direct_float direct plain 1 REAL float VECTORS 4 DEFINES BLOCK=8 UNROLL_BLOCK=UNROLL)
fractal_program(direct_double direct plain 1 REAL double VECTORS 4 DEFINES BLOCK=16 UNROLL_BLOCK=UNROLL)
fractal_program(direct_paired direct paired 2 REAL float VECTORS 1 DEFINES BLOCK=8 UNROLL_BLOCK)
fractal_program(direct_quad direct quad 5 REAL double VECTORS 2 DEFINES BLOCK=8 UNROLL_BLOCK)
fractal_program(perturb_double perturb plain 1 REAL double VECTORS 2)
fractal_program(perturb_paired perturb paired 2 REAL float VECTORS 1)
