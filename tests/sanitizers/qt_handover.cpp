// Qt passes work between threads under futexes, which ThreadSanitizer cannot see in an uninstrumented library. The
// linker sends our calls through these wrappers, which tell it of each hand-over and of nothing more.

#include <sys/syscall.h>
#include <unistd.h>

#include <QObject>
#include <QThreadPool>
#include <cstdarg>

extern "C" void __tsan_acquire(void* token);
extern "C" void __tsan_release(void* token);

namespace {

class PooledTask : public QRunnable {
public:
    PooledTask(QThreadPool* pool, std::function<void()> task) : m_pool(pool), m_task(std::move(task)) {
        __tsan_release(this);
    }

    void run() override {
        __tsan_acquire(this);
        std::exchange(m_task, {})();
        __tsan_release(m_pool);
    }

private:
    QThreadPool* m_pool;
    std::function<void()> m_task;
};

class QueuedCall : public QtPrivate::QSlotObjectBase {
public:
    explicit QueuedCall(QSlotObjectBase* call) : QSlotObjectBase(operate), m_call(call) { __tsan_release(this); }

private:
    static void operate(int operation, QSlotObjectBase* base, QObject* receiver, void** arguments, bool*) {
        __tsan_acquire(base);
        auto* const self = static_cast<QueuedCall*>(base);
        if (operation == Call) self->m_call->call(receiver, arguments);
        if (operation != Destroy) return;
        self->m_call->destroyIfLastRef();
        delete self;
    }

    QSlotObjectBase* m_call;
};

}  // namespace

#define START "_ZN11QThreadPool5startESt8functionIFvvEEi"
#define WAIT "_ZN11QThreadPool11waitForDoneEi"
#define INVOKE "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"

void start(QThreadPool*, std::function<void()>, int) asm("__wrap_" START);
bool waitForDone(QThreadPool*, int) asm("__wrap_" WAIT);
bool qtWaitForDone(QThreadPool*, int) asm("__real_" WAIT);
bool invoke(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*) asm("__wrap_" INVOKE);
bool qtInvoke(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*) asm("__real_" INVOKE);

void start(QThreadPool* pool, std::function<void()> task, int priority) {
    pool->start(new PooledTask(pool, std::move(task)), priority);
}

bool waitForDone(QThreadPool* pool, int milliseconds) {
    const bool isDone = qtWaitForDone(pool, milliseconds);
    if (isDone) __tsan_acquire(pool);
    return isDone;
}

bool invoke(QObject* receiver, QtPrivate::QSlotObjectBase* call, Qt::ConnectionType type, void* result) {
    return qtInvoke(receiver, new QueuedCall(call), type, result);
}

// QProcess starts a child in its own memory, at which the sanitizer's clone() aborts. It can follow a fork.
int cloneByFork(int (*)(void*), void*, int, void*, ...) asm("clone");
int cloneByFork(int (*child)(void*), void*, int, void* argument, ...) {
    const pid_t id = fork();
    if (id == 0) _exit(child(argument));
    std::va_list rest;
    va_start(rest, argument);
    if (id > 0) *va_arg(rest, int*) = int(syscall(SYS_pidfd_open, id, 0));
    va_end(rest);
    return id;
}
