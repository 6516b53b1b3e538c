#include "document.h"

#include "explain.h"
#include "logging.h"
#include "task.h"

#include <QDateTime>
#include <QFileInfo>

namespace qs {

namespace {

/// Empty if there is no such file.
QByteArray stampOfFile(const QString &path)
{
    const QFileInfo file(path);
    return file.isFile() ? QByteArray::number(file.lastModified().toMSecsSinceEpoch()) + ' '
                               + QByteArray::number(file.size())
                         : QByteArray();
}

} // namespace

class Document::Step final : public QUndoCommand
{
public:
    Step(Document &document, const QString &text, std::shared_ptr<State> after)
        : QUndoCommand(text), m_document(document), m_before(document.m_state),
          m_after(std::move(after))
    {}

    void undo() override { m_document.show(m_before); }
    void redo() override { m_document.show(m_after); }

private:
    Document &m_document;
    std::shared_ptr<State> m_before;
    std::shared_ptr<State> m_after;
};

Document::Document()
    : m_state(share({VariantSet(), std::make_shared<File>(File{{}, {Scenario()}})}))
{
    constexpr int kMaxSteps = 200;
    m_history.setUndoLimit(kMaxSteps);
    connect(&m_history, &QUndoStack::indexChanged, this, &Document::changed);
}

Document::~Document()
{
    m_history.disconnect(this);
}

std::shared_ptr<Document::State> Document::share(State state)
{
    return shareAndFreeOnWorker(std::move(state), [](const State &unwanted) {
        constexpr std::size_t kManyGroups = 10'000;
        return unwanted.variants.chosen().jobs.size() > kManyGroups;
    });
}

bool Document::isModified() const
{
    const auto isAsSaved = [this](const Scenario &now, const Scenario &saved) {
        if (!now.program)
            return now == saved;
        Scenario rest = now;
        rest.program = saved.program;
        const bool programCounts =
            variants().isComparison() || (saved.program && !path().isEmpty());
        return rest == saved
               && (!programCounts
                   || (saved.program && now.program->source == saved.program->source));
    };
    return !std::ranges::equal(variants().all(), m_state->file->saved, isAsSaved);
}

bool Document::isBehindItsFile() const
{
    const QByteArray now = stampOfFile(path());
    return !now.isEmpty() && now != m_state->file->stamp;
}

Document::Origin Document::origin() const
{
    return {path(), !isModified(), sources(), m_state->file->stamp};
}

void Document::open(Variants variants, const Origin &origin)
{
    qCDebug(logDocument) << "opening" << variants.size() << "variants from" << origin.path;
    if (m_hasOpened && origin.path == path() && variants == this->variants().all() && origin.isSaved
        && origin.sources == sources() && !isModified() && !isBehindItsFile())
        return;
    const QString step = Tr::tr("opening “%1”").arg(titleOf(variants.front()));
    const auto file = std::make_shared<File>(
        File{origin.path, origin.isSaved ? variants : Variants(), origin.sources,
             origin.stamp.value_or(stampOfFile(origin.path))});
    const std::shared_ptr<State> opened = share({VariantSet(std::move(variants)), file});

    // Steps share their jobs, but each document has its own, and the history must not hoard them.
    constexpr std::size_t kMaxGroupsInHistory = 2'000'000;
    m_groupsInHistory += scenario().jobs.size();
    if (m_groupsInHistory > kMaxGroupsInHistory) {
        m_groupsInHistory = scenario().jobs.size();
        m_history.clear();
    }
    if (std::exchange(m_hasOpened, true)) {
        m_history.push(new Step(*this, step, opened));
    } else {
        show(opened);
        emit changed();
    }
}

void Document::change(const QString &step, VariantSet variants)
{
    qCDebug(logDocument) << step;
    m_history.push(new Step(*this, step, share({std::move(variants), m_state->file})));
}

void Document::chooseVariant(std::size_t index)
{
    m_state->variants.choose(index);
}

void Document::markSaved(const QString &path, Variants saved)
{
    *m_state->file = {path, std::move(saved), sources(), stampOfFile(path)};
    emit changed();
}

void Document::show(std::shared_ptr<State> state)
{
    const bool isAnother = state->file != m_state->file;
    m_state = std::move(state);
    if (isAnother)
        emit replaced();
}

} // namespace qs
