#include "gpu/scattering/scene_computer.h"

#include <algorithm>
#include <cmath>

#include "core/scattering/workbench/loaded_data.h"

namespace farfield {
namespace {

CurvePoints pointsOf(const CurveSettings& curve) {
    if (curve.q.low > 0) return CurvePoints::logSpaced(curve.q.low, curve.q.high, curve.points);
    CurvePoints points;
    for (int i = 0; i < curve.points; ++i) points.q.push_back(curve.q.high * i / std::max(curve.points - 1, 1));
    return points;
}

}  // namespace

Sampling SceneComputer::samplingFor(const ScatteringState& state) {
    const bool wantsMap = state.subject == Subject::Map || state.showsCut();
    if (state.data && state.data->isMap() == wantsMap) return state.data->sampling(state.smeared);
    if (wantsMap) return state.map;
    if (!m_curvePoints || m_curveSettings != state.curve) {
        m_curvePoints = std::make_shared<const CurvePoints>(pointsOf(state.curve));
        m_curveSettings = state.curve;
    }
    return m_curvePoints;
}

ScatteringScene SceneComputer::compute(const ScatteringState& state, const JobControl& control,
                                       const Preview& preview) {
    const Sampling sampling = samplingFor(state);
    const bool hasCurves = state.subject == Subject::Curve || state.showsCut();
    evaluateFrozen(hasCurves ? state.frozen : std::vector<FrozenCurve>(), sampling, control);
    if (!m_model || m_model->request.particle != state.particle || m_model->request.sampling != sampling) {
        ScatteringEvaluator::Preview showRough;
        if (preview) showRough = [&](const ScatteringResult& rough) { preview(assemble(state, sampling, rough)); };
        const ScatteringRequest request{state.particle, sampling};
        m_model.reset();
        m_model = {request, m_evaluator.evaluate(request, control, showRough)};
    }
    return assemble(state, sampling, m_model->result);
}

void SceneComputer::evaluateFrozen(const std::vector<FrozenCurve>& frozen, const Sampling& sampling,
                                   const JobControl& control) {
    std::vector<Evaluated> evaluated;
    for (const FrozenCurve& curve : frozen) {
        const Particle& particle = curve.particle;
        const auto kept = std::ranges::find_if(m_frozen, [&](const Evaluated& old) {
            return old.request.particle == particle && old.request.sampling == sampling;
        });
        const ScatteringRequest request{particle, sampling};
        evaluated.push_back(kept != m_frozen.end()
                                ? *kept
                                : Evaluated{request, ScatteringEvaluator(m_context).evaluate(request, control)});
    }
    m_frozen = std::move(evaluated);
}

ScatteringScene SceneComputer::assemble(const ScatteringState& state, const Sampling& sampling,
                                        const ScatteringResult& model) {
    ScatteringScene scene{state, sampling, model, {}, {}};
    std::vector<std::uint8_t> used;
    if (state.data && state.data->isMap() == scene.isMap() && !state.data->intensity().empty()) {
        used = usedPoints(state.data->measurement(), state.data->errors(), state.selection);
        scene.comparison = compare(*state.data, used, model.intensity);
    }
    if (!scene.isMap()) {
        scene.curves = curvesOf(scene);
    } else if (state.showsCut()) {
        scene.curves = cutThrough(scene, used);
    }
    return scene;
}

Curves SceneComputer::curvesOf(const ScatteringScene& scene) const {
    Curves curves;
    curves.x = std::get<std::shared_ptr<const CurvePoints>>(scene.sampling)->q;
    curves.model.assign(scene.model.intensity.begin(), scene.model.intensity.end());
    for (const Evaluated& frozen : m_frozen)
        curves.frozen.emplace_back(frozen.result.intensity.begin(), frozen.result.intensity.end());
    if (!scene.comparison) return curves;
    curves.measured = scene.state.data->intensity();
    curves.error = scene.state.data->measurement()[ColumnRole::Uncertainty];
    curves.residuals = scene.comparison->residuals;
    return curves;
}

Curves SceneComputer::cutThrough(const ScatteringScene& scene, std::span<const std::uint8_t> used) {
    const ScatteringState& state = scene.state;
    if (!m_binned || m_binned->cut != state.cut || m_binned->selection != state.selection ||
        m_binned->sampling != scene.sampling) {
        m_binned = {state.cut, state.selection, scene.sampling, CutBins(state.cut, scene.sampling, used)};
    }
    const CutBins& bins = m_binned->bins;
    Curves curves;
    curves.x = bins.positions();
    curves.model = bins.means(scene.model.intensity);
    for (const Evaluated& frozen : m_frozen) curves.frozen.push_back(bins.means(frozen.result.intensity));
    if (!scene.comparison) return curves;
    curves.measured = bins.means(state.data->intensity());
    const std::vector<double> errors = bins.errorsOfMeans(state.data->errors());
    for (std::size_t bin = 0; bin < errors.size(); ++bin)
        curves.residuals.push_back((curves.measured[bin] - curves.model[bin]) / errors[bin]);
    if (state.data->hasOwnErrors()) curves.error = errors;
    return curves;
}

}  // namespace farfield
