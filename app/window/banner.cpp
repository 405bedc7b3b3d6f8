#include "app/window/banner.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace farfield {

Banner::Banner(QWidget* parent) : QFrame(parent), m_label(new QLabel) {
    setObjectName("banner");
    m_label->setTextFormat(Qt::PlainText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = new QToolButton;
    close->setText("✕");
    close->setToolTip(tr("Dismiss"));
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, [this] { showMessage(Kind::Notice, {}); });

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(m_label, 1);
    layout->addWidget(close, 0, Qt::AlignTop);
    parent->installEventFilter(this);
    hide();
}

void Banner::showMessage(Kind kind, const QString& message) {
    m_label->setText(message.left(1).toUpper() + message.mid(1));
    if (message.isEmpty()) return hide();
    const bool isError = kind == Kind::Error;
    setStyleSheet(QString("#banner { background: %1; border: 1px solid %2; border-radius: 6px } * { color: #1c1c1c }")
                      .arg(isError ? "#fde3e0" : "#e3effd", isError ? "#d4564a" : "#5b93d6"));
    place();
    show();
    raise();
}

QString Banner::message() const {
    return m_label->text();
}

bool Banner::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) place();
    return false;
}

void Banner::place() {
    constexpr int kMargin = 10;
    const int wanted = std::min(fontMetrics().horizontalAdvance(message()) + 80, 760);
    const int width = std::min(wanted, parentWidget()->width() - 2 * kMargin);
    setGeometry((parentWidget()->width() - width) / 2, kMargin, width, heightForWidth(width));
}

}  // namespace farfield
