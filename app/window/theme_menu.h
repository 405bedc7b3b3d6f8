#pragma once

#include <QMenu>

namespace farfield {

/// Chooses the colours of the whole application: dark, light, or the desktop's.
class ThemeMenu : public QMenu {
    Q_OBJECT

public:
    inline static const QStringList kNames = {"dark", "light", "system"};

    explicit ThemeMenu(QWidget* parent);

    /// An index into kNames.
    int theme() const { return m_theme; }
    void setTheme(int theme);

private:
    int m_theme = 0;
};

}  // namespace farfield
