function(fractal_program name arithmetic limbs)
    farfield_program(${name} DEFINES LIMBS=${limbs}
        SOURCES escape_word.h layout.h complex.cl arithmetic_${arithmetic}.cl pixels.cl ${ARGN})
endfunction()

set(direct square_map.cl interior.cl plain_steps.cl escape.cl iterate.cl finish.cl)
set(leaving skip.cl minibrot.cl)
set(double_blocks "BLOCK=(LANES>1?8:16)" UNROLL_BLOCK=UNROLL)
# Wide steps have independent work within them. A processor has doubles, so the pairs are not tuned for it.
fractal_program(direct_float plain 1 ${direct} REAL float VECTORS 4 DEFINES BLOCK=8 UNROLL_BLOCK=UNROLL)
fractal_program(direct_double plain 1 ${direct} ${leaving} REAL double VECTORS 4 DEFINES ${double_blocks})
fractal_program(direct_paired paired 2 ${direct} ${leaving} REAL float VECTORS 1 DEFINES BLOCK=8 UNROLL_BLOCK)
fractal_program(direct_quad quad 5 ${direct} REAL double VECTORS 2 DEFINES BLOCK=8 UNROLL_BLOCK)
set(skips square_map.cl plain_steps.cl escape.cl skip.cl descent.cl)
set(tile_skips native/block_series.h native/subset.h native/group.h native/parted_skips.h native/cohorts.h
    native/quick_escapes.h native/tile_skips.h)
fractal_program(perturb_double plain 1 ${skips} ${tile_skips} perturb.cl REAL double VECTORS 2 DEFINES ${double_blocks})
fractal_program(perturb_paired paired 2 ${skips} perturb.cl REAL float VECTORS 1 DEFINES BLOCK=8 UNROLL_BLOCK)
set(minibrot series_map.cl interior.cl plain_steps.cl iterate.cl ${leaving})
fractal_program(minibrot_double plain 1 ${minibrot} REAL double VECTORS 4 DEFINES BLOCK=4 UNROLL_BLOCK)
fractal_program(minibrot_paired paired 2 ${minibrot} REAL float VECTORS 1 DEFINES BLOCK=4 UNROLL_BLOCK)
farfield_program(orbit_step REAL double SOURCES orbit_step.h orbit_step.cl)
farfield_program(mirror REAL float SOURCES escape_word.h mirror.cl)

function(formula_program name arithmetic limbs)
    fractal_program(${name} ${arithmetic} ${limbs} formula/instruction.h formula/layout.h formula/common.cl
        formula/trail_terms.h formula/trail.cl ${ARGN} DEFINES SLOPES=2)
endfunction()

set(formula_direct formula/execute.cl formula/step_map.cl interior.cl formula/trail_end.cl formula/direct.cl)
formula_program(formula_float plain 1 ${formula_direct} REAL float VECTORS 4)
formula_program(formula_double plain 1 ${formula_direct} REAL double VECTORS 4)
formula_program(formula_paired paired 2 ${formula_direct} REAL float VECTORS 1)
formula_program(formula_quad quad 5 ${formula_direct} REAL double VECTORS 1)
formula_program(perturb_formula_double plain 1 formula/difference.cl formula/perturb.cl REAL double VECTORS 2)
formula_program(perturb_formula_paired paired 2 formula/difference.cl formula/perturb.cl REAL float VECTORS 1)
