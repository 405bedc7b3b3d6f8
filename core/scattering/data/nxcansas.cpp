#include "core/scattering/data/nxcansas.h"

#include <hdf5.h>

#include <QFile>
#include <algorithm>
#include <mutex>
#include <utility>

#include "core/error.h"

namespace farfield {
namespace {

constexpr std::size_t kLongestText = 1 << 16;

/// Owns an HDF5 identifier of any kind.
class Handle {
public:
    explicit Handle(hid_t id) : m_id(id) {}
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
        if (isValid()) H5Idec_ref(m_id);
    }
    bool isValid() const { return m_id >= 0; }
    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// Links to other files are not followed.
Handle openChild(hid_t group, const QString& name) {
    const QByteArray bytes = name.toUtf8();
    H5L_info_t link{};
    if (H5Lget_info(group, bytes.constData(), &link, H5P_DEFAULT) < 0 || link.type == H5L_TYPE_EXTERNAL)
        return Handle(-1);
    return Handle(H5Oopen(group, bytes.constData(), H5P_DEFAULT));
}

QStringList childNames(hid_t group) {
    QStringList names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
        auto& found = *static_cast<QStringList*>(list);
        found << QString::fromUtf8(name);
        return std::cmp_greater(found.size(), kMaxDataSets) ? 1 : 0;
    };
    H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names);
    return names;
}

/// The strings of an attribute or data set, joined by commas. `read` fills a buffer of the given type.
template <class Read>
QString readStrings(hid_t type, hid_t space, const Read& read) {
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const std::size_t size = H5Tget_size(type);
    if (H5Tget_class(type) != H5T_STRING || count < 1 || count > 16 || size > kLongestText) return {};
    QStringList strings;
    if (H5Tis_variable_str(type) > 0) {
        std::vector<char*> pointers(count, nullptr);
        if (read(type, pointers.data()) < 0) return {};
        for (char* pointer : pointers) {
            strings << QString::fromUtf8(pointer);
            H5free_memory(pointer);
        }
    } else {
        std::vector<char> buffer(count * size);
        if (read(type, buffer.data()) < 0) return {};
        for (const char* at = buffer.data(); at != buffer.data() + buffer.size(); at += size) {
            strings << QString::fromUtf8(at, static_cast<qsizetype>(qstrnlen(at, size)));
        }
    }
    return strings.join(',').trimmed();
}

/// The first of these attributes that the object has.
QString attribute(hid_t object, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const Handle found(H5Aopen(object, name, H5P_DEFAULT));
        if (!found.isValid()) continue;
        return readStrings(Handle(H5Aget_type(found)), Handle(H5Aget_space(found)),
                           [&](hid_t type, void* buffer) { return H5Aread(found, type, buffer); });
    }
    return {};
}

QString textOf(hid_t group, const QString& name) {
    const Handle set = openChild(group, name);
    return readStrings(Handle(H5Dget_type(set)), Handle(H5Dget_space(set)), [&](hid_t type, void* buffer) {
        return H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
    });
}

bool hasClass(hid_t object, const QString& name) {
    return H5Iget_type(object) == H5I_GROUP && attribute(object, {"canSAS_class", "SAS_class", "NX_class"}) == name;
}

/// Reading one number unpacks its whole chunk, and external storage would read other files.
void requirePlainStorage(hid_t set, const QString& name) {
    const Handle properties(H5Dget_create_plist(set));
    if (H5Pget_external_count(properties) > 0 || H5Pget_layout(properties) == H5D_VIRTUAL) {
        throw InputError(QString("the array %1 is stored in other files, which is not supported").arg(name));
    }
    hsize_t chunk[H5S_MAX_RANK];
    const int rank = H5Pget_layout(properties) == H5D_CHUNKED ? H5Pget_chunk(properties, H5S_MAX_RANK, chunk) : 0;
    std::size_t size = 1;
    for (int axis = 0; axis < rank; ++axis) DataBudget::requireShape(size *= chunk[axis], 1);
}

class GroupReader {
public:
    GroupReader(hid_t group, DataBudget& budget) : m_group(group), m_budget(budget) {}

    DataTable read() {
        using enum ColumnRole;
        QString signal = attribute(m_group, {"signal"});
        if (signal.isEmpty()) signal = "I";
        if (!add(signal, Intensity)) throw InputError(QString("a SASdata group has no array %1").arg(signal));
        const std::size_t count = m_table.rowCount();
        const bool isMap = addMapAxes(count);
        if (!isMap && !add("Q", Q)) throw InputError("a SASdata group has neither Q nor Qx and Qy");
        std::rotate(m_table.columns.begin(), m_table.columns.begin() + 1, m_table.columns.end());

        add(attribute(m_group, {"I_uncertainty", "I_uncertainties"}), Uncertainty) ||
            add(attribute(openChild(m_group, signal), {"uncertainties", "uncertainty"}), Uncertainty) ||
            add("Idev", Uncertainty);
        addResolution(isMap);
        add("ShadowFactor", Shadow);
        add(attribute(m_group, {"mask"}), Mask) || add("Mask", Mask) || add("mask", Mask);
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
        const Handle set = openChild(m_group, name);
        if (H5Iget_type(set) != H5I_DATASET) return false;
        const Handle space(H5Dget_space(set));
        const auto count = static_cast<std::size_t>(std::max<hssize_t>(H5Sget_simple_extent_npoints(space), 0));
        DataBudget::requireShape(count, 1);
        m_budget.addValues(count);
        requirePlainStorage(set, name);
        std::vector<double> values(count);
        if (H5Dread(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0) {
            throw InputError(QString("the array %1 cannot be read as numbers").arg(name));
        }
        m_table.columns.push_back({name, attribute(set, {"units", "unit"}), role, std::move(values)});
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
        const Handle space(H5Dget_space(openChild(m_group, "Q")));
        if (H5Sget_simple_extent_ndims(space) != 3 || !add("Q", Qx) || columns[1].values.size() < 2 * count)
            return false;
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
                return add(attribute(openChild(m_group, axis), {"resolutions"}), role) || add(usual, role);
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
        add(attribute(openChild(m_group, "Q"), {"resolutions"}), Dq) ||
            add(attribute(m_group, {"Q_uncertainty", "Q_uncertainties"}), Dq) || add("Qdev", Dq);
    }

    hid_t m_group;
    DataBudget& m_budget;
    DataTable m_table;
};

}  // namespace

std::vector<DataTable> readNxCansas(const QString& path, DataBudget& budget) {
    // HDF5 may be built without thread safety.
    static std::mutex libraryMutex;
    const std::scoped_lock lock(libraryMutex);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle file(H5Fopen(QFile::encodeName(path).constData(), H5F_ACC_RDONLY, H5P_DEFAULT));
    if (!file.isValid()) throw InputError("the HDF5 file is damaged, or another program is writing it");

    std::vector<DataTable> tables;

    for (const QString& entryName : childNames(file)) {
        const Handle entry = openChild(file, entryName);
        if (!hasClass(entry, "SASentry")) continue;
        for (const QString& name : childNames(entry)) {
            const Handle group = openChild(entry, name);
            if (!hasClass(group, "SASdata")) continue;
            budget.addDataSet();
            tables.push_back(GroupReader(group, budget).read());
            tables.back().title = textOf(entry, "title");
        }
    }
    if (tables.empty()) throw InputError("this HDF5 file has no NXcanSAS data (a SASentry group with SASdata)");
    return tables;
}

}  // namespace farfield
