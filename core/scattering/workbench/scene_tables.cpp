#include "core/scattering/workbench/scene_tables.h"

#include "core/input_file.h"
#include "core/scattering/data/data_export.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {
namespace {

void writeCut(const QString& path, const Curves& cut, bool isAzimuthal, const JobControl& control) {
    if (!hasExtension(path, {"csv"})) {
        if (isAzimuthal) throw InputError("SasView's text has no azimuth; write an annulus as .csv");
        return writeSasViewText(path, asMeasurement(std::make_shared<const CurvePoints>(CurvePoints{cut.x}), cut.model),
                                control);
    }
    std::vector<NamedColumn> columns{{isAzimuthal ? "azimuth" : "q", cut.x},
                                     {"intensity", cut.measured.empty() ? cut.model : cut.measured}};
    if (!cut.error.empty()) columns.push_back({"error", cut.error});
    if (!cut.measured.empty()) columns.insert(columns.end(), {{"model", cut.model}, {"residual", cut.residuals}});
    writeColumnsCsv(path, columns, control);
}

}  // namespace

void writeSceneTable(const QString& path, const ScatteringScene& scene, const JobControl& control) {
    if (scene.isMap() && scene.state.subject == Subject::Curve && scene.curves) {
        return writeCut(path, *scene.curves, scene.state.cut.kind == Cut::Kind::Annulus, control);
    }
    if (!hasExtension(path, {"csv"}))
        return writeSasViewText(path, asMeasurement(scene.sampling, scene.model.intensity), control);
    if (!scene.comparison) return writeIntensityCsv(path, scene.sampling, scene.model.intensity, control);
    std::vector<NamedColumn> columns = columnsOf(scene.state.data->measurement());
    columns.insert(columns.end(), {{"model", scene.model.intensity}, {"residual", scene.comparison->residuals}});
    writeColumnsCsv(path, columns, control);
}

}  // namespace farfield
