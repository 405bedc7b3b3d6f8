#include "app/window/main_window.h"

#include <QApplication>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPointer>
#include <QRegularExpression>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>

#include "app/window/banner.h"
#include "app/window/device_picker.h"
#include "app/window/job_indicator.h"
#include "core/input_file.h"

namespace farfield {
namespace {

const QStringList kDocumentExtensions = {"toml", "png", "jpg", "jpeg"};

int indexOfWorkspace(const QString& key) {
    const auto types = workspaceTypes();
    const auto found = std::ranges::find(types, key, &WorkspaceType::key);
    if (found == types.end()) throw InputError(QString("there is no workspace called '%1'").arg(key));
    return int(found - types.begin());
}

QString workspaceFor(const QString& path) {
    for (const WorkspaceType& type : workspaceTypes()) {
        if (hasExtension(path, type.extensions)) return type.key;
    }
    return workspaceTypes().back().key;
}

QStringList extensionsIn(const QString& filter) {
    static const QRegularExpression pattern(R"(\*\.([\w.]+))");
    QStringList extensions;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(filter)) extensions << match.captured(1);
    return extensions;
}

}  // namespace

MainWindow::MainWindow(const QString& dataFolder, const QString& device)
    : m_sessions(
          dataFolder,
          [this](const QString& message) { QMetaObject::invokeMethod(this, [=, this] { showError(message); }); }),
      m_context(device, {[this](const QString& name) {
                             QMetaObject::invokeMethod(this, [=, this] { m_devicePicker->showWorkingDevice(name); });
                         },
                         [this](const QString& message) {
                             QMetaObject::invokeMethod(this, [=, this] { showNotice(message); });
                         }}),
      m_tabs(new QTabBar),
      m_pages(new QStackedWidget),
      m_banner(new Banner(m_pages)),
      m_devicePicker(new DevicePicker(device)),
      m_workspaces(workspaceTypes().size()) {
    setCentralWidget(m_pages);
    setAcceptDrops(true);
    m_tabs->setDrawBase(false);
    m_tabs->setFocusPolicy(Qt::NoFocus);
    m_tabs->setUsesScrollButtons(false);
    for (const WorkspaceType& type : workspaceTypes()) m_tabs->addTab(type.title);
    menuBar()->setCornerWidget(m_tabs);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(m_devicePicker);
    createActions();

    m_saveTimer.setSingleShot(true);
    m_saveTimer.setInterval(500);
    connect(&m_saveTimer, &QTimer::timeout, this, &MainWindow::saveSessions);
    connect(m_devicePicker, &DevicePicker::chosen, this, &MainWindow::chooseDevice);

    resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.92));
    m_sessions.restore("window", [this](const Table& session) {
        restoreGeometry(QByteArray::fromBase64(session.text("geometry").toLatin1()));
        m_lastFolder = session.text("folder");
        m_tabs->setCurrentIndex(indexOfWorkspace(session.text("current")));
    });
    connect(m_tabs, &QTabBar::currentChanged, this, &MainWindow::activate);
    activate(m_tabs->currentIndex());
}

MainWindow::~MainWindow() {
    saveSessions();
    // Every job uses m_context, which goes before QObject would delete the children.
    for (Worker* job : m_jobs) job->cancel();
    qDeleteAll(findChildren<Worker*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(m_workspaces);
}

void MainWindow::createActions() {
    const auto action = [this](const QString& text, const QList<QKeySequence>& keys, const auto& slot) {
        auto* created = new QAction(text, this);
        created->setShortcuts(keys);
        connect(created, &QAction::triggered, this, slot);
        return created;
    };
    m_open = action(tr("&Open…"), {QKeySequence::Open}, &MainWindow::askToOpen);
    m_save = action(tr("&Save As…"), {QKeySequence::Save}, &MainWindow::askToSave);
    m_quit = action(tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, &QWidget::close);
    m_undo = action(tr("&Undo"), {QKeySequence::Undo}, [this] { current().undo(); });
    m_redo =
        action(tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, [this] { current().redo(); });

    m_fileMenu = new QMenu(tr("&File"), this);
    m_editMenu = new QMenu(tr("&Edit"), this);
    m_windowMenu = new QMenu(tr("&Window"), this);
    for (int index = 0; index < m_tabs->count(); ++index) {
        m_windowMenu->addAction(action(m_tabs->tabText(index), {Qt::CTRL | Qt::Key(Qt::Key_1 + index)},
                                       [this, index] { m_tabs->setCurrentIndex(index); }));
    }
    m_windowMenu->addSeparator();
    m_windowMenu->addMenu(m_devicePicker->menu());
    m_windowMenu->addAction(
        action(tr("&Full Screen"), {Qt::Key_F11}, [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); }));
    m_windowMenu->addSeparator();
    m_windowMenu->addAction(action(tr("&About Farfield"), {}, [this] {
        QMessageBox::about(this, tr("About"),
                           tr("Farfield %1\nThe Mandelbrot set and small-angle scattering.\n\nFree software under the "
                              "GNU General Public License, version 3 or later.")
                               .arg(QApplication::applicationVersion()));
    }));
}

Workspace& MainWindow::current() const {
    return *m_workspaces[m_tabs->currentIndex()];
}

Workspace& MainWindow::showWorkspace(const QString& key) {
    m_tabs->setCurrentIndex(indexOfWorkspace(key));
    return current();
}

void MainWindow::activate(int index) {
    if (index < 0) return;
    Workspace*& workspace = m_workspaces[index];
    if (!workspace) {
        const WorkspaceType& type = workspaceTypes()[index];
        workspace = type.create(*this);
        m_pages->addWidget(workspace);
        m_sessions.restore(type.key, [&](const Table& session) { workspace->restoreSession(session); });
        connect(workspace, &Workspace::changed, this, [this, index] {
            updateUndoActions();
            m_unsaved.insert(index);
            if (!m_saveTimer.isActive()) m_saveTimer.start();
        });
    }
    m_pages->setCurrentWidget(workspace);
    m_banner->raise();
    workspace->setFocus();
    setWindowTitle(m_tabs->tabText(index));
    rebuildMenus();
    updateUndoActions();
    if (isVisible()) m_saveTimer.start();
}

void MainWindow::rebuildMenus() {
    const Workspace::Menus menus = current().menus();
    const auto fill = [](QMenu* menu, std::initializer_list<QList<QAction*>> groups) {
        menu->clear();
        for (const QList<QAction*>& group : groups) {
            menu->addSeparator();
            menu->addActions(group);
        }
    };
    fill(m_fileMenu, {{m_open, m_save}, menus.file, {m_quit}});
    fill(m_editMenu, {{m_undo, m_redo}, menus.edit});
    menuBar()->clear();
    for (QMenu* menu : QList{m_fileMenu, m_editMenu} + menus.own + QList{m_windowMenu}) menuBar()->addMenu(menu);
}

void MainWindow::updateUndoActions() {
    m_undo->setEnabled(current().canUndo());
    m_redo->setEnabled(current().canRedo());
}

void MainWindow::chooseDevice(const QString& choice) {
    m_context.choose(choice);
    for (Workspace* workspace : m_workspaces) {
        if (workspace) workspace->recompute();
    }
}

void MainWindow::saveSessions() {
    if (m_workspaces.empty()) return;
    for (const int index : std::exchange(m_unsaved, {})) {
        m_sessions.save(workspaceTypes()[index].key, m_workspaces[index]->session());
    }
    m_sessions.save("window", QVariantMap{{"geometry", QString::fromLatin1(saveGeometry().toBase64())},
                                          {"folder", m_lastFolder},
                                          {"current", workspaceTypes()[m_tabs->currentIndex()].key}});
}

void MainWindow::open(const QString& path) {
    showNotice({});
    runInBackground(tr("Opening"), [this, path](const JobControl&, const Worker::Deliver& deliver) {
        std::optional<Document> document;
        if (hasExtension(path, kDocumentExtensions)) {
            const QString text = readTextOrPictureComment(path);
            document = namingFile(path, [&] { return Document::parse(text); });
        }
        deliver([this, path, document] {
            attempt([&] {
                if (!document) return showWorkspace(workspaceFor(path)).openFile(path);
                namingFile(path, [&] { showWorkspace(document->workspace).setState(document->state); });
            });
        });
    });
}

void MainWindow::askToOpen() {
    const auto filter = [](const QString& name, const QStringList& extensions) {
        return QString("%1 (*.%2)").arg(name, extensions.join(" *."));
    };
    QStringList known = kDocumentExtensions;
    QStringList filters;
    for (const WorkspaceType& type : workspaceTypes()) {
        known << type.extensions;
        filters << filter(type.filesDescription, type.extensions);
    }
    known.removeDuplicates();
    filters = QStringList{filter(tr("All known files"), known)} + filters + QStringList{tr("All files (*)")};
    const QString path = QFileDialog::getOpenFileName(this, tr("Open"), m_lastFolder, filters.join(";;"), nullptr,
                                                      QFileDialog::HideNameFilterDetails);
    if (path.isEmpty()) return;
    m_lastFolder = QFileInfo(path).path();
    open(path);
}

void MainWindow::askToSave() {
    const QString key = workspaceTypes()[m_tabs->currentIndex()].key;
    const QString path = askSavePath(tr("Save As"), {tr("Farfield file (*.toml)")}, key + ".toml");
    if (path.isEmpty()) return;
    runInBackground(tr("Saving"), [this, path, document = Document{key, current().state()}](
                                      const JobControl&, const Worker::Deliver& deliver) {
        document.write(path);
        deliver([this, path] { showStatus(tr("Saved %1").arg(path)); });
    });
}

QString MainWindow::askSavePath(const QString& title, const QStringList& filters, const QString& suggestedName) {
    QString path = QDir(m_lastFolder).filePath(suggestedName);
    for (QString filter;;) {
        path = QFileDialog::getSaveFileName(this, title, path, filters.join(";;"), &filter);
        if (path.isEmpty()) return {};
        m_lastFolder = QFileInfo(path).path();
        if (hasExtension(path, extensionsIn(filters.join(' ')))) return path;
        // The dialog has only confirmed the name as it was typed.
        path += '.' + extensionsIn(filter.isEmpty() ? filters.first() : filter).first();
        if (!QFileInfo::exists(path)) return path;
        QMessageBox question(QMessageBox::Warning, title,
                             tr("%1 already exists. Replace it?").arg(QFileInfo(path).fileName()),
                             QMessageBox::Yes | QMessageBox::No, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::No);
        if (question.exec() == QMessageBox::Yes) return path;
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) open(url.toLocalFile());
    }
    event->acceptProposedAction();
}

QString MainWindow::bannerMessage() const {
    return m_banner->message();
}

void MainWindow::showNotice(const QString& message) {
    m_banner->showMessage(Banner::Kind::Notice, message);
}

void MainWindow::showError(const QString& message) {
    m_banner->showMessage(Banner::Kind::Error, message);
}

void MainWindow::showStatus(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

void MainWindow::watch(Worker& worker) {
    statusBar()->insertPermanentWidget(0, new JobIndicator(worker, {}));
    connect(&worker, &Worker::failed, this, &MainWindow::showError);
}

std::function<bool()> MainWindow::runInBackground(const QString& title, Worker::Job job) {
    auto* worker = m_jobs.emplace_back(new Worker(this));
    const auto end = [this, alive = QPointer(worker)] { return endJob(alive); };
    auto* indicator = new JobIndicator(*worker, title, end);
    statusBar()->insertPermanentWidget(0, indicator);
    connect(worker, &Worker::failed, this, &MainWindow::showError);
    connect(worker, &Worker::failed, this, end);
    connect(worker, &Worker::finished, this, end);
    connect(worker, &QObject::destroyed, indicator, &QObject::deleteLater);
    worker->submit(std::move(job));
    return end;
}

bool MainWindow::endJob(Worker* worker) {
    if (std::erase(m_jobs, worker) == 0) return false;
    worker->cancel();
    worker->deleteLater();
    return true;
}

}  // namespace farfield
