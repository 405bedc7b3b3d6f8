#pragma once

#include <QFrame>

class QLabel;

namespace farfield {

/// A dismissible message that floats over the top of its parent, so that the picture below keeps its size.
class Banner : public QFrame {
public:
    enum class Kind { Notice, Error };

    explicit Banner(QWidget* parent);

    /// An empty message hides the banner.
    void showMessage(Kind kind, const QString& message);
    QString message() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();

    QLabel* m_label;
};

}  // namespace farfield
