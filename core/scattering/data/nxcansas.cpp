#include "core/scattering/data/nxcansas.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/scattering/data/hdf5_object.h"

namespace farfield {
namespace {

bool hasClass(const Hdf5Object& object, const QString& name) {
    return object.isGroup() && object.attribute({"canSAS_class", "SAS_class", "NX_class"}) == name;
}

class GroupReader {
public:
    GroupReader(const Hdf5Object& group, DataBudget& budget) : m_group(group), m_budget(budget) {}

    DataTable read() {
        using enum ColumnRole;
        QString signal = m_group.attribute({"signal"});
        if (signal.isEmpty()) signal = "I";
        if (!add(signal, Intensity)) throw InputError(QString("a SASdata group has no array %1").arg(signal));
        const std::size_t count = m_table.rowCount();
        const bool isMap = addMapAxes(count);
        if (!isMap && !add("Q", Q)) throw InputError("a SASdata group has neither Q nor Qx and Qy");
        std::rotate(m_table.columns.begin(), m_table.columns.begin() + 1, m_table.columns.end());

        add(m_group.attribute({"I_uncertainty", "I_uncertainties"}), Uncertainty) ||
            add(m_group.child(signal).attribute({"uncertainties", "uncertainty"}), Uncertainty) ||
            add("Idev", Uncertainty);
        addResolution(isMap);
        add("ShadowFactor", Shadow);
        add(m_group.attribute({"mask"}), Mask) || add("Mask", Mask) || add("mask", Mask);
        for (const DataColumn& column : m_table.columns) {
            if (column.values.size() == count) continue;
            throw InputError(
                QString("the array %1 has %2 values, but %3 has %4")
                    .arg(column.heading, QString::number(column.values.size()), signal, QString::number(count)));
        }
        return std::move(m_table);
    }

private:
    bool add(const QString& name, ColumnRole role) {
        const Hdf5Object array = m_group.child(name);
        if (!array.isArray()) return false;
        m_table.columns.push_back({name, array.attribute({"units", "unit"}), role, array.numbers()});
        return true;
    }

    /// Qx and Qy come per pixel, per column and row, or stacked in one array Q.
    bool addMapAxes(std::size_t count) {
        using enum ColumnRole;
        auto& columns = m_table.columns;
        if (add("Qx", Qx)) {
            if (!add("Qy", Qy)) throw InputError("a SASdata group has Qx but no Qy");
            if (columns[1].values.size() == count || columns[1].values.size() * columns[2].values.size() != count)
                return true;
            m_budget.addValues(2 * count);
            const std::vector<double> xs = std::exchange(columns[1].values, {});
            for (const double y : std::exchange(columns[2].values, {})) {
                columns[1].values.insert(columns[1].values.end(), xs.begin(), xs.end());
                columns[2].values.insert(columns[2].values.end(), xs.size(), y);
            }
            return true;
        }
        if (m_group.child("Q").rank() != 3 || !add("Q", Qx) || columns[1].values.size() < 2 * count) return false;
        const auto second = columns[1].values.begin() + static_cast<std::ptrdiff_t>(count);
        DataColumn qy{"Q[1]", columns[1].unit, Qy, {second, second + static_cast<std::ptrdiff_t>(count)}};
        columns[1].heading = "Q[0]";
        columns[1].values.resize(count);
        columns.push_back(std::move(qy));
        return true;
    }

    void addResolution(bool isMap) {
        using enum ColumnRole;
        if (isMap) {
            // SasView writes the widths along and across q under the names of x and y.
            const auto addAlong = [this](const char* axis, const char* usual, ColumnRole role) {
                return add(m_group.child(axis).attribute({"resolutions"}), role) || add(usual, role);
            };
            const bool along = addAlong("Qx", "dQx", DqParallel) || add("Qxdev", DqParallel);
            const bool across = addAlong("Qy", "dQy", DqPerpendicular) || add("Qydev", DqPerpendicular);
            if (along && across)
                m_table.doubts << "The two resolutions are taken as along and across q, as SasView does.";
            return;
        }
        if (add("dQl", SlitLength)) {
            add("dQw", Ignored);
            return;
        }
        add(m_group.child("Q").attribute({"resolutions"}), Dq) ||
            add(m_group.attribute({"Q_uncertainty", "Q_uncertainties"}), Dq) || add("Qdev", Dq);
    }

    const Hdf5Object& m_group;
    DataBudget& m_budget;
    DataTable m_table;
};

}  // namespace

std::vector<DataTable> readNxCansas(const QString& path, DataBudget& budget) {
    static std::mutex libraryMutex;
    const std::scoped_lock lock(libraryMutex);
    const Hdf5Object file = Hdf5Object::open(path, budget);
    std::vector<DataTable> tables;
    for (const QString& entryName : file.childNames()) {
        const Hdf5Object entry = file.child(entryName);
        if (!hasClass(entry, "SASentry")) continue;
        const QString title = entry.child("title").text();
        for (const QString& name : entry.childNames()) {
            const Hdf5Object group = entry.child(name);
            if (!hasClass(group, "SASdata")) continue;
            budget.addDataSet();
            tables.push_back(GroupReader(group, budget).read());
            tables.back().title = title;
        }
    }
    if (tables.empty()) throw InputError("this HDF5 file has no NXcanSAS data (a SASentry group with SASdata)");
    return tables;
}

}  // namespace farfield
