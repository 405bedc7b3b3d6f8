#pragma once

#include <span>

#include "core/scattering/integration/size_average.h"
#include "gpu/scattering/launcher.h"

namespace farfield {

/// The sizes of a particle on a device.
struct DeviceSizes {
    DeviceSizes(const Launcher& launcher, const SizeAverage& sizes, const Resolution& resolution, int power);

    /// Multiply-adds for one term of a direct sum.
    static double termWork(const SizeAverage& sizes, const Resolution& resolution);
    /// The host's share: making the list.
    static double cost(const SizeAverage& sizes, const Resolution& resolution);

    BufferPtr fields;
    SizeTerms terms{};
};

/// The step of a grid on which interpolation follows a wave of so many radians per unit to `tolerance`.
double interpolationStep(double bandwidth, double tolerance);

/// Nodes from which to interpolate anywhere in `range`.
EvenNodes nodesCovering(Range range, double step);
/// Such nodes along q, and the resolution for all of them, since they reach beyond `q`.
std::pair<EvenNodes, Resolution> tableNodes(const SizeAverage& sizes, Range q, double tolerance, int power = 2);
/// Their distances from 0.
std::vector<double> magnitudesOf(const EvenNodes& nodes);

/// The size average of F^power along directions in the particle's frame, at a list of q. It sums term by term or, if
/// that is slower, makes a mixture of spheres for each direction.
class SizeSum {
public:
    struct Job {
        const SizeAverage& sizes;
        Resolution resolution;
        double tolerance;  ///< Relative to the intensity nearby.
        double columns;
        double rows;
        double directionsPerRow = 1;
        int power = 2;
    };

    static double cost(const Launcher& launcher, const Job& job);

    SizeSum(Launcher& launcher, const Job& job, std::vector<double> q);

    /// A matrix with a column for each q. Each row adds up the job's number of weighted directions.
    BufferPtr along(std::vector<double> directions);

private:
    static EvenNodes radiiFor(const Job& job);
    static double directCost(const Launcher& launcher, const Job& job);
    static double mixtureCost(const Launcher& launcher, const Job& job);

    void sumDirectly(const NodeLayout& layout, const BufferPtr& directions, const BufferPtr& sums);
    void sumMixtures(const NodeLayout& layout, const std::vector<double>& directions, const BufferPtr& sums);

    Launcher& m_launcher;
    Job m_job;
    DeviceSizes m_sizes;
    BufferPtr m_q;
    EvenNodes m_radii{};
    BufferPtr m_spheres;  ///< Null for a direct sum.
};

}  // namespace farfield
