#pragma once

#include <QFrame>
#include <QPointer>
#include <QTimer>

class QLabel;

namespace farfield {

/// A message that floats over the top of a picture, so that the picture keeps its size and no control is covered.
/// An error stays until it is dismissed; a notice goes once there has been time to read it.
class Banner : public QFrame {
public:
    enum class Kind { Notice, Error };

    explicit Banner(QWidget* parent);

    /// `picture` is a descendant of the parent.
    void floatOver(QWidget* picture);
    /// An empty message hides the banner.
    void showMessage(Kind kind, const QString& message);
    void dismiss() { showMessage(Kind::Notice, {}); }
    QString message() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();

    QLabel* m_label;
    QPointer<QWidget> m_picture;
    QTimer m_expiry;
};

}  // namespace farfield
