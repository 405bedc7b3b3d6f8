// Feeds libFuzzer's bytes to the readers of measured data, SasView's parameters and saved workspaces, and on through
// masks, cuts and colours. Only an InputError is an acceptable way to fail.
//   cmake --preset fuzz && cmake --build build/fuzz --target fuzz_scattering_files

#include "core/error.h"
#include "core/scattering/data/data_file.h"
#include "core/scattering/display/map_picture.h"
#include "core/scattering/workbench/loaded_data.h"
#include "core/scattering/workbench/sasview_text.h"
#include "core/scattering/workbench/state_table.h"

namespace farfield {
namespace {

ScatteringState stateIn(const QByteArray& bytes) {
    ScatteringState state;
    if (bytes.startsWith("sasview")) {
        applySasViewText(state, bytes);
    } else if (bytes.startsWith("program")) {
        const Table table = Table::parse(bytes).table("scattering");
        // Without its data sets, a workspace would name a file to read.
        if (!table.has("data") || !table.table("data").tables("sets").empty()) state = stateFrom(table);
    } else {
        state.setData(std::make_shared<const LoadedData>(
            DataSource{"fuzz", std::make_shared<const std::vector<DataTable>>(readDataText(bytes))}));
    }
    return state;
}

void show(const ScatteringState& state) {
    if (!state.hasMapData() || state.data->intensity().empty()) return;
    const LoadedData& data = *state.data;
    const auto used = usedPoints(data.measurement(), data.errors(), state.selection);
    ScatteringScene scene{state, data.sampling(true), {}, compare(data, used, data.errors()), {}};
    scene.model.intensity = data.errors();
    CutBins(state.cut, scene.sampling, used).means(data.intensity());
    MapPicture::of(scene);
}

}  // namespace
}  // namespace farfield

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace farfield;
    ScatteringState state;
    try {
        state = stateIn(QByteArray(bytes, qsizetype(size)));
    } catch (const InputError&) {
        return 0;
    }
    show(state);
    // Whatever opens must also open again once it is saved.
    stateFrom(toTable(state));
    return 0;
}
