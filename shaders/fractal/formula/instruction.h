// What one instruction of a formula does, in this order. Shared with the host, which makes them from opcodes.
enum InstructionFlags {
    STARTS_STEP = 1 << 0,
    STORE_UNFOLDED = 1 << 1,
    ABS_X = 1 << 2,
    ABS_Y = 1 << 3,
    NEG_X = 1 << 4,
    NEG_Y = 1 << 5,
    STORE_FOLDED = 1 << 6,
    // With neither of the next two, it multiplies z by a constant.
    TIMES_ITSELF = 1 << 7,
    TIMES_STORED = 1 << 8,
    ADD_C = 1 << 9,

    ABSOLUTE_VALUES = ABS_X | ABS_Y,
    FOLDS = ABSOLUTE_VALUES | NEG_X | NEG_Y
};

// An axis that the whole reference orbit lies on, and which is a fold.
enum FoldAxis { NO_AXIS, REAL_AXIS, IMAGINARY_AXIS };

// No orbit from beyond this radius stays bounded, and its 32nd power still fits a float.
enum { LEAVING_RADIUS = 14 };
