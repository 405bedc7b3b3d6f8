# farfield_precompile(TARGET [HEADER...])
#
# Parsing Qt and the standard library would otherwise be most of the build. Sources still include what they use: the
# linter reads them without these.

function(farfield_precompile target)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <array> <chrono> <cmath> <complex> <functional> <map> <memory> <mutex> <numeric> <optional> <random>
        <ranges> <span> <stop_token> <thread> <vector> <QDir> <QImage> <QObject> <QRegularExpression> ${ARGN})
    # Without this, ccache cannot see that a precompiled header is in use.
    target_compile_options(${target} PUBLIC $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endfunction()

set(FARFIELD_WIDGET_HEADERS
    <QAction> <QApplication> <QBoxLayout> <QCheckBox> <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QMainWindow>
    <QMenu> <QMouseEvent> <QPainter> <QPushButton> <QSlider> <QTimer> <QToolButton>)
