// libFuzzer's entry point, for the parser that FARFIELD_PARSER names. `./dev fuzz` runs it.

#include "tests/fuzz/parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    static const auto parse = farfield::test::parsers().at(qEnvironmentVariable("FARFIELD_PARSER"));
    // Using a result takes far longer than reading it, so only some sizes are used.
    parse(QByteArray(bytes, qsizetype(size)), size % 16 == 0);
    return 0;
}
