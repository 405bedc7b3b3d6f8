#include "app/window/main_window.h"

#include <QApplication>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QToolBar>

#include "app/window/actions.h"
#include "app/window/banner.h"
#include "app/window/device_picker.h"
#include "app/window/help_menu.h"
#include "app/window/recent_files_menu.h"
#include "app/window/theme_menu.h"
#include "core/input_file.h"

namespace farfield {
namespace {

const QStringList kDocumentExtensions = {"toml", "png", "jpg", "jpeg", "exr"};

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

std::optional<Document> documentIn(const QString& path) {
    refuseForeignFile(path);
    if (!hasExtension(path, kDocumentExtensions)) return std::nullopt;
    const QString text = readTextOrPictureComment(path);
    std::optional<Document> document = namingFile(path, [&] { return Document::parse(text); });
    if (document) document->state.setFile(path);
    return document;
}

}  // namespace

MainWindow::MainWindow(QString dataFolder, const QString& device)
    : m_dataFolder(std::move(dataFolder)),
      m_context(device, {[this](const QString& name) {
                             QMetaObject::invokeMethod(this, [=, this] { m_devicePicker->showWorkingDevice(name); });
                         },
                         [this](const QString& message) {
                             QMetaObject::invokeMethod(this, [=, this] { showNotice(message); });
                         }}),
      m_tabs(new QTabBar),
      m_stack(new QStackedWidget),
      m_banner(new Banner(m_stack)),
      m_devicePicker(new DevicePicker(device)),
      m_dialogs(*this),
      m_pages(workspaceTypes().size()),
      m_ownSession(m_dataFolder, "window"),
      m_jobs(*statusBar()) {
    m_context.expectManyJobs();
    setCentralWidget(m_stack);
    setAcceptDrops(true);
    m_tabs->setDrawBase(false);
    m_tabs->setFocusPolicy(Qt::NoFocus);
    m_tabs->setUsesScrollButtons(false);
    for (const WorkspaceType& type : workspaceTypes()) m_tabs->addTab(type.title);
    menuBar()->setCornerWidget(m_tabs);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(m_devicePicker);
    createToolbar();
    createMenus();
    m_themes->setTheme(0);

    m_saveTimer.setSingleShot(true);
    m_saveTimer.setInterval(500);
    connect(&m_saveTimer, &QTimer::timeout, this, &MainWindow::saveSessions);
    connect(m_devicePicker, &DevicePicker::chosen, this, &MainWindow::chooseDevice);
    connect(&m_jobs, &BackgroundJobs::failed, this, &MainWindow::showError);

    resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.92));
    attempt([this] { m_ownSession.restore([this](const Table& session) { restoreOwnSession(session); }); });
    activate(m_tabs->currentIndex());
    const auto saveSoon = [this] { m_saveTimer.start(); };
    connect(m_recentFiles, &RecentFilesMenu::changed, this, saveSoon);
    connect(m_windowMenu, &QMenu::triggered, this, saveSoon);
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_banner->dismiss();
        statusBar()->clearMessage();
        activate(index);
        m_saveTimer.start();
    });
}

MainWindow::~MainWindow() {
    finishSaving();
    // Jobs use the workspaces, and both use m_context, which goes before QObject would delete the children.
    m_jobs.endAll();
    for (const Page& page : m_pages) {
        if (page.workspace) page.workspace->disconnect(this);
        delete page.workspace;
    }
}

void MainWindow::restoreOwnSession(const Table& session) {
    restoreGeometry(QByteArray::fromBase64(session.text("geometry").toLatin1()));
    m_dialogs.setFolder(session.text("folder"));
    m_tabs->setCurrentIndex(indexOfWorkspace(session.text("current")));
    m_themes->setTheme(session.choice("theme", ThemeMenu::kNames));
    m_toolbar->setHidden(!session.flag("toolbar", true));
    m_recentFiles->setPaths(session.values().value("recent").toStringList());
}

void MainWindow::createToolbar() {
    m_toolbar = new QToolBar(tr("&Toolbar"));
    m_toolbar->setMovable(false);
    m_toolbar->setIconSize({20, 20});
    // At the side, since screens are short of height.
    addToolBar(Qt::LeftToolBarArea, m_toolbar);
}

void MainWindow::createMenus() {
    m_open = makeAction(*this, tr("&Open…"), {QKeySequence::Open}, [this] { askToOpen(); });
    m_save = makeAction(*this, tr("&Save As…"), {QKeySequence::Save}, [this] { askToSave(); });
    m_cancel =
        makeAction(*this, tr("Cancel Running &Jobs"), {Qt::SHIFT | Qt::Key_Escape}, [this] { m_jobs.cancelAll(); });
    m_quit = makeAction(*this, tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { close(); });
    m_undo = makeAction(*this, tr("&Undo"), {QKeySequence::Undo}, [this] { current().undo(); });
    m_redo = makeAction(*this, tr("&Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y},
                        [this] { current().redo(); });

    withIcon(Symbol::Open, m_open);
    withIcon(Symbol::Save, m_save);
    withIcon(Symbol::Undo, m_undo);
    withIcon(Symbol::Redo, m_redo);

    m_recentFiles = new RecentFilesMenu(this);
    connect(m_recentFiles, &RecentFilesMenu::chosen, this, [this](const QString& path) { open(path); });
    m_themes = new ThemeMenu(this);
    m_helpMenu = new HelpMenu(this);
    m_fileMenu = new QMenu(tr("&File"), this);
    m_editMenu = new QMenu(tr("&Edit"), this);
    m_windowMenu = new QMenu(tr("&Window"), this);
    for (int index = 0; index < m_tabs->count(); ++index) {
        m_windowMenu->addAction(m_tabs->tabText(index), Qt::CTRL | Qt::Key(Qt::Key_1 + index), this,
                                [this, index] { m_tabs->setCurrentIndex(index); });
    }
    m_windowMenu->addSeparator();
    m_windowMenu->addMenu(m_devicePicker->menu());
    m_windowMenu->addMenu(m_themes);
    m_windowMenu->addAction(m_toolbar->toggleViewAction());
    m_windowMenu->addAction(tr("&Full Screen"), Qt::Key_F11, this,
                            [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

Workspace& MainWindow::current() const {
    return *m_pages[m_tabs->currentIndex()].workspace;
}

const QString& MainWindow::currentKey() const {
    return workspaceTypes()[m_tabs->currentIndex()].key;
}

Workspace& MainWindow::showWorkspace(const QString& key) {
    m_tabs->setCurrentIndex(indexOfWorkspace(key));
    return current();
}

void MainWindow::createPage(Page& page, const WorkspaceType& type) {
    page.workspace = type.create(*this);
    page.session = std::make_unique<SessionFile>(m_dataFolder, type.key);
    m_stack->addWidget(page.workspace);
    attempt([&] { page.session->restore([&](const Table& session) { page.workspace->restoreSession(session); }); });
    connect(page.workspace, &Workspace::changed, this, [this, &page] {
        page.hasChanged = true;
        if (!m_saveTimer.isActive()) m_saveTimer.start();
        followWorkspace();
    });
}

void MainWindow::activate(int index) {
    Page& page = m_pages[index];
    if (!page.workspace) createPage(page, workspaceTypes()[index]);
    m_stack->setCurrentWidget(page.workspace);
    m_banner->raise();
    page.workspace->setFocus();
    setWindowTitle(m_tabs->tabText(index));
    rebuildMenus();
    followWorkspace();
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
    fill(m_fileMenu, {{m_open, m_recentFiles->menuAction(), m_save}, menus.file, {m_cancel, m_quit}});
    fill(m_editMenu, {{m_undo, m_redo}, menus.edit});
    menuBar()->clear();
    for (QMenu* menu : QList{m_fileMenu, m_editMenu} + menus.own + QList<QMenu*>{m_windowMenu, m_helpMenu})
        menuBar()->addMenu(menu);
    m_helpMenu->follow(currentKey(), menus.help);

    for (QAction* action : m_toolbar->actions()) {
        if (action->isSeparator()) delete action;
    }
    m_toolbar->clear();
    for (const QList<QAction*>& group : QList<QList<QAction*>>{{m_open, m_save}, {m_undo, m_redo}} + menus.tools) {
        if (!m_toolbar->actions().isEmpty()) m_toolbar->addSeparator();
        m_toolbar->addActions(group);
    }
}

void MainWindow::followWorkspace() {
    m_undo->setEnabled(current().canUndo());
    m_redo->setEnabled(current().canRedo());
    m_banner->floatOver(current().picture());
}

void MainWindow::chooseDevice(const QString& choice) {
    m_context.choose(choice);
    for (const Page& page : m_pages) {
        if (page.workspace) page.workspace->recompute();
    }
}

void MainWindow::saveSessions() {
    const auto save = [this](SessionFile& file, const Table& session) {
        m_jobs.store([&file, session] { file.save(session); });
    };
    for (Page& page : m_pages) {
        if (page.workspace && (std::exchange(page.hasChanged, false) || page.session->lastSaveFailed()))
            save(*page.session, page.workspace->session());
    }
    const QVariantMap own{{"geometry", QString::fromLatin1(saveGeometry().toBase64())},
                          {"folder", m_dialogs.folder()},
                          {"current", currentKey()},
                          {"theme", ThemeMenu::kNames[m_themes->theme()]},
                          {"toolbar", !m_toolbar->isHidden()},
                          {"recent", m_recentFiles->paths()}};
    if (std::exchange(m_ownSavedState, own) != own || m_ownSession.lastSaveFailed()) save(m_ownSession, own);
}

void MainWindow::finishSaving() {
    saveSessions();
    m_jobs.waitUntilStored();
}

void MainWindow::askToOpen() {
    open(m_dialogs.askOpenPaths());
}

void MainWindow::open(const QStringList& paths) {
    if (paths.isEmpty()) return;
    m_banner->dismiss();
    runInBackground(tr("Opening"), [this, paths](const JobControl&, const Worker::Deliver& deliver) {
        std::map<QString, QString> documents;
        std::map<QString, QStringList> others;
        for (const QString& given : paths) {
            // A session may name the file, and be restored from another folder.
            const QString path = QFileInfo(given).absoluteFilePath();
            try {
                std::optional<Document> document = documentIn(path);
                if (!document) {
                    others[workspaceFor(path)] << path;
                    if (QFileInfo::exists(path)) deliver([this, path] { m_recentFiles->add(path); });
                    continue;
                }
                const auto [first, isFirst] = documents.emplace(document->workspace, QFileInfo(path).fileName());
                if (!isFirst)
                    throw InputError(tr("%1 was not opened, since it would replace %2.").arg(path, first->second));
                deliver([this, path, opened = *document] {
                    try {
                        namingFile(path, [&] { showWorkspace(opened.workspace).setState(opened.state); });
                        m_recentFiles->add(path);
                    } catch (const Error& error) {
                        reportOnFiles({error.message()});
                    }
                });
            } catch (const InputError& error) {
                deliver([this, message = error.message()] { reportOnFiles({message}); });
            }
        }
        for (const auto& files : others)
            deliver([this, files] { attempt([&] { showWorkspace(files.first).openFiles(files.second); }); });
    });
}

void MainWindow::askToSave() {
    const QString path = askSavePath(tr("Save As"), {tr("Farfield file (*.toml)")}, currentKey() + ".toml");
    if (path.isEmpty()) return;
    store([path, document = Document{currentKey(), current().state()}] { document.write(path); },
          [this, path] {
              showStatus(tr("Saved %1").arg(path));
              m_recentFiles->add(path);
          });
}

QString MainWindow::askSavePath(const QString& title, const QStringList& filters, const QString& suggestedName) {
    return m_dialogs.askSavePath(title, filters, suggestedName, hasBackgroundJobs());
}

bool MainWindow::event(QEvent* event) {
    // Esc is also each workspace's shortcut, so it never arrives as a key press.
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        m_banner->dismiss();
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const QStringList unfinished = m_jobs.runningExports();
    event->setAccepted(
        unfinished.isEmpty() ||
        confirm(*this, tr("Quit"),
                tr("Farfield is still exporting %1. Quit without finishing?").arg(unfinished.join(", "))));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) paths << url.toLocalFile();
    }
    open(paths);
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

void MainWindow::reportOnFiles(const QStringList& errors, const QStringList& notices) {
    m_banner->add(errors, notices);
}

void MainWindow::showStatus(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

std::function<bool()> MainWindow::runInBackground(const QString& title, Worker::Job job) {
    return m_jobs.run(title, std::move(job));
}

void MainWindow::store(const std::function<void()>& write, const std::function<void()>& then) {
    m_jobs.store(write, then);
}

}  // namespace farfield
