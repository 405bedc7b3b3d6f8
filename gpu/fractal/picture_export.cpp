#include "gpu/fractal/picture_export.h"

#include <algorithm>
#include <cmath>

#include "core/csv_writer.h"
#include "core/fractal/scene_files.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/png_file.h"
#include "core/stopwatch.h"

namespace farfield {
namespace {

using Band = PictureRenderer::Band;

bool isPng(const QString& path) {
    return hasExtension(path, {"png"});
}

/// A double would drop the fraction of a long count, so that is printed in two parts.
void addSmoothCount(CsvRow& row, Escape escape) {
    constexpr std::int64_t kLongestExactCount = 1 << 28;
    if (escape.iterations() < kLongestExactCount) {
        row << escape.smooth();
        return;
    }
    const double whole = std::ceil(escape.overshoot());
    const QString fraction = QString::number(whole - escape.overshoot(), 'f', 9).mid(1);
    row.verbatim(std::to_string(escape.iterations() - std::int64_t(whole)) + fraction.toStdString());
}

void appendRows(CsvWriter& csv, const Band& band, const JobControl& control) {
    const std::size_t width = band.area.width();
    const Escape* escapes = &band.field.escapes[band.field.indexOf(0, band.area.top() - band.request.area().top())];
    const auto fill = [&](std::size_t index, CsvRow& row) {
        const Escape escape = escapes[index];
        row << index % width << band.area.top() + index / width
            << (escape.hasEscaped() ? escape.iterations() : band.field.limit);
        if (escape.hasEscaped()) {
            addSmoothCount(row, escape);
        } else {
            row.verbatim({});
        }
    };
    csv.append(width * band.area.height(), fill, {control.stop, {}});
}

class Exporter {
public:
    Exporter(ComputeContext& context, const PictureExport& job, const JobControl& control)
        : m_context(context), m_job(job), m_control(control), m_scene(job.scene) {
        // The picture is made from the very digits that it holds, so that it opens to the same pixels.
        if (hasPicture()) m_scene = Scene::fromTable(job.scene.toTable());
    }

    /// Opens the files from `index` on, each inside the last, and renders within them all.
    void writeFrom(qsizetype index) {
        if (index == m_job.paths.size()) return render();
        writeWholeFile(m_job.paths[index], [&](QIODevice& file) {
            if (isPng(m_job.paths[index])) {
                m_pictures.emplace_back(file, m_scene.size, m_scene.toToml());
            } else {
                m_tables.emplace_back(file, QStringList{"x", "y", "iterations", "smooth"});
            }
            writeFrom(index + 1);
        });
    }

    ExportReport report;
    double verifyMilliseconds = 0;

private:
    bool hasPicture() const { return std::ranges::any_of(m_job.paths, isPng); }

    void render() {
        PictureRenderer renderer(m_context);
        PictureRenderer::Output output{.hasNumbers = !m_tables.empty() || m_job.verify};
        if (!hasPicture()) output.depth.reset();
        renderer.render(m_scene, output, m_control, [&](const Band& band) {
            for (PngWriter& png : m_pictures) png.append(band.image);
            for (CsvWriter& csv : m_tables) appendRows(csv, band, m_control);
            report.limit = band.field.limit;
            if (m_job.verify && band.area.contains(0, m_scene.size.height() / 2)) {
                const Stopwatch stopwatch;
                report.verification = verifyField(m_context, band.request, band.field, m_control);
                verifyMilliseconds = stopwatch.milliseconds();
            }
        });
        m_control.throwIfStopped();
        for (PngWriter& png : m_pictures) png.finish();
        report.rendering = renderer.totals();
    }

    ComputeContext& m_context;
    const PictureExport& m_job;
    const JobControl& m_control;
    Scene m_scene;
    std::vector<PngWriter> m_pictures;
    std::vector<CsvWriter> m_tables;
};

}  // namespace

ExportReport exportPicture(ComputeContext& context, const PictureExport& job, const JobControl& control) {
    const Stopwatch stopwatch;
    Exporter exporter(context, job, control);
    exporter.writeFrom(0);
    ExportReport report = exporter.report;
    const double elsewhere =
        report.rendering.setupMilliseconds + report.rendering.computeMilliseconds + exporter.verifyMilliseconds;
    if (!job.paths.isEmpty()) report.writeMilliseconds = std::max(stopwatch.milliseconds() - elsewhere, 0.0);
    return report;
}

void exportLocation(ComputeContext& context, Scene scene, const QString& path, const JobControl& control) {
    if (isForeignLocation(path) && !scene.limit) scene.limit = PictureRenderer(context).limitFor(scene, control);
    writeLocation(path, scene);
}

}  // namespace farfield
