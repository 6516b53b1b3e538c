#include "lesson_editor.h"

#include "controls.h"
#include "file_prompts.h"
#include "files.h"
#include "flat_style.h"
#include "lesson_form.h"
#include "report_failure.h"

#include <QFileDialog>
#include <QListWidget>
#include <QMessageBox>

namespace qs {

LessonEditor::LessonEditor(Tutor &tutor, QWidget *parent)
    : QDialog(parent), m_tutor(tutor), m_saved(m_draft.json()), m_list(new QListWidget),
      m_formHolder(new QVBoxLayout), m_facts(new WrappedLabel({}, {13}, QPalette::PlaceholderText)),
      m_status(new WrappedLabel({}, {13}))
{
    setObjectName(QStringLiteral("lessonEditor"));
    m_list->setObjectName(QStringLiteral("lessonPages"));
    m_list->setAccessibleName(Tr::tr("The lesson's pages"));
    m_list->setFixedWidth(220);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_status->setObjectName(QStringLiteral("lessonStatus"));

    auto *pages = new QVBoxLayout;
    pages->addWidget(m_list, 1);
    m_formHolder->addWidget(m_facts);
    makePageButtons(*pages);
    auto *middle = new QHBoxLayout;
    middle->setSpacing(12);
    middle->addLayout(pages);
    middle->addLayout(m_formHolder, 1);
    auto *foot = new QHBoxLayout;
    makeFileButtons(*foot);
    auto *column = new QVBoxLayout(this);
    column->addLayout(middle, 1);
    column->addWidget(m_status);
    column->addLayout(foot);
    resize(760, 520);

    connect(m_list, &QListWidget::currentRowChanged, this, &LessonEditor::showPage);
    connect(&m_reader, &Task::failed, this, &LessonEditor::failed);
    connect(this, &LessonEditor::failed, this,
            [this](const QString &message) { say(message, true); });
    listPages(0);
}

QPushButton *LessonEditor::addButton(QBoxLayout &row, const char *name, const QString &text,
                                     const std::function<void()> &act)
{
    auto *button = new QPushButton(text);
    button->setObjectName(QLatin1String(name));
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    row.addWidget(button);
    return button;
}

// Row 0 of the list is the title, the steps follow, and the exercise is last.
void LessonEditor::makePageButtons(QBoxLayout &column)
{
    const auto row = [this] { return m_list->currentRow(); };
    addButton(column, "addStep", Tr::tr("Add the run as a step"), [this] {
        const int index = isOnStep() ? m_list->currentRow() : m_draft.stepCount();
        change(index + 1, [&] { m_draft.insertStep(index, shotOfScreen()); });
    });
    QPushButton *addExercise =
        addButton(column, "addExercise", Tr::tr("Add the run as an exercise"), [this] {
            change(m_draft.stepCount() + 1,
                   [this] { m_draft.setExerciseStart(shotOfScreen().scenario); });
        });
    auto *order = new QHBoxLayout;
    column.addLayout(order);
    const auto move = [this, row](int way) {
        return [this, row, way] {
            change(row() + way, [&] { m_draft.moveStep(row() - 1, row() - 1 + way); });
        };
    };
    QPushButton *up = addButton(*order, "stepUp", Tr::tr("Up"), move(-1));
    QPushButton *down = addButton(*order, "stepDown", Tr::tr("Down"), move(1));
    QPushButton *remove = addButton(*order, "removePage", Tr::tr("Remove"), [this, row] {
        if (QMessageBox::question(this, Tr::tr("Remove"),
                                  Tr::tr("Remove this page, with its texts?"))
            == QMessageBox::Yes)
            change(row() - 1,
                   [&] { isOnStep() ? m_draft.removeStep(row() - 1) : m_draft.removeExercise(); });
    });
    for (QPushButton *small : {up, down, remove})
        small->setMinimumWidth(1);

    auto *takes = new QHBoxLayout;
    m_formHolder->addLayout(takes);
    QPushButton *retake =
        addButton(*takes, "retakeRun", Tr::tr("Update from the run"), [this, row] {
            change(row(), [&] {
                isOnStep() ? m_draft.retakeStep(row() - 1, shotOfScreen())
                           : m_draft.setExerciseStart(shotOfScreen().scenario);
            });
        });
    QPushButton *solve =
        addButton(*takes, "takeSolution", Tr::tr("Use the run as the solution"), [this, row] {
            change(row(), [this] { m_draft.setExerciseSolution(m_tutor.bench().settingsShown()); });
        });
    takes->addStretch();
    m_refreshers.emplace_back([=, this] {
        addExercise->setEnabled(!m_draft.hasExercise());
        up->setEnabled(isOnStep() && row() > 1);
        down->setEnabled(isOnStep() && row() < m_draft.stepCount());
        remove->setEnabled(row() > 0);
        retake->setVisible(row() > 0);
        solve->setVisible(isOnExercise());
    });
}

void LessonEditor::makeFileButtons(QBoxLayout &row)
{
    addButton(row, "editLessonFile", Tr::tr("Open…"), [this] {
        const QString path = QFileDialog::getOpenFileName(this, Tr::tr("Open a lesson"), {},
                                                          Tr::tr("Lessons (*.json)"));
        if (!path.isEmpty())
            openFile(path);
    });
    addButton(row, "saveLesson", Tr::tr("Save…"), [this] { save(); });
    addButton(row, "saveHandout", Tr::tr("Save without solutions…"), [this] {
        const QString path =
            askWhereToSave(this, Tr::tr("Save a handout"), Tr::tr("Lesson"),
                           m_draft.text("/id") + QLatin1String("-handout.json"), {},
                           [this](const QString &chosen) { return isSameFile(chosen, m_path); });
        if (!path.isEmpty() && runOrReportFailure(this, [&] {
                saveLesson(path, withoutSolutions(m_draft.json()));
            }))
            readDraft([this](const Lesson &) { say(Tr::tr("The handout is saved."), false); });
    });
    row.addStretch();
    addButton(row, "previewLesson", Tr::tr("Preview"), [this] {
        const int page =
            isOnExercise() ? m_draft.pageOfExercise() : std::max(0, m_list->currentRow() - 1);
        readDraft([this, page](Lesson lesson) {
            emit previewing();
            say(m_tutor.preview(std::move(lesson), page)
                    ? Tr::tr("The main window shows the lesson. Close Lessons there to get back to "
                             "the settings.")
                    : QString(),
                false);
        });
    })->setProperty(FlatStyle::kPrimary, true);
    addButton(row, "closeLessonEditor", Tr::tr("Close"), [this] { reject(); });
}

bool LessonEditor::isOnStep() const
{
    return m_list->currentRow() > 0 && m_list->currentRow() <= m_draft.stepCount();
}

bool LessonEditor::isOnExercise() const
{
    return m_list->currentRow() > m_draft.stepCount();
}

LessonDraft::Shot LessonEditor::shotOfScreen() const
{
    const Workbench &bench = m_tutor.bench();
    if (!bench.showsDocument())
        throw InputError(
            Tr::tr("An upload or a watch cannot be played again, so it cannot be a lesson page."));
    const Playhead &playhead = bench.view().playhead();
    return {bench.document().scenario(), playhead.time(), playhead.speed(),
            bench.view().selected()};
}

void LessonEditor::change(int row, const std::function<void()> &act)
{
    if (runOrReportFailure(this, act)) {
        say({}, false);
        listPages(row);
    }
}

void LessonEditor::listPages(int row)
{
    {
        const QSignalBlocker quiet(m_list);
        m_list->clear();
        for (int page = 0; page < 1 + m_draft.stepCount() + (m_draft.hasExercise() ? 1 : 0); ++page)
            m_list->addItem(QString());
        m_list->setCurrentRow(row);
    }
    showPage();
}

void LessonEditor::showPage()
{
    delete m_form;
    const int step = m_list->currentRow() - 1;
    LessonForm *form = isOnStep()       ? LessonForm::ofStep(m_draft, step)
                       : isOnExercise() ? LessonForm::ofExercise(m_draft)
                                        : LessonForm::ofTitle(m_draft);
    connect(form, &LessonForm::edited, this, &LessonEditor::refresh);
    m_form = form;
    m_formHolder->insertWidget(1, form, 1);
    const QString solution = m_draft.text("/exercise/solution");
    m_facts->setText(
        isOnStep() ? Tr::tr("A step has the run's scenario and speed. It pauses where the playhead "
                            "was, and marks the job that was selected.")
        : !isOnExercise()
            ? Tr::tr("Set up a run in the main window, and pause it at its key moment. Then "
                     "add it here, as a step or as the start of an exercise.")
        : solution.isEmpty() ? Tr::tr("It has no solution yet. Solve it in the main window, and "
                                      "use that run as the solution.")
                             : Tr::tr("Its solution: %1").arg(solution));
    refresh();
}

void LessonEditor::refresh()
{
    setWindowTitle(Tr::tr("Write a lesson[*]"));
    setWindowModified(m_draft.json() != m_saved);
    m_list->item(0)->setText(Tr::tr("Title and recap: %1").arg(printable(m_draft.text("/title"))));
    for (int step = 0; step < m_draft.stepCount(); ++step) {
        const std::string pointer = "/steps/" + std::to_string(step);
        const QString question = m_draft.text(pointer + "/question");
        m_list->item(step + 1)->setText(
            Tr::tr("Step %1: %2")
                .arg(step + 1)
                .arg(printable(question.isEmpty() ? m_draft.text(pointer + "/text") : question)));
    }
    if (m_draft.hasExercise())
        m_list->item(m_list->count() - 1)
            ->setText(Tr::tr("Exercise: %1").arg(printable(m_draft.text("/exercise/text"))));
    for (const std::function<void()> &refresher : m_refreshers)
        refresher();
}

void LessonEditor::say(const QString &text, bool isProblem)
{
    m_status->setText(text);
    m_status->setForegroundRole(isProblem ? QPalette::BrightText : QPalette::LinkVisited);
}

void LessonEditor::readDraft(const std::function<void(Lesson)> &use)
{
    m_reader.start(
        [json = m_draft.json()](const Progress &) {
            try {
                return readLesson(json);
            } catch (const InputError &error) {
                throw InputError(Tr::tr("The lesson will not open yet. %1")
                                     .arg(LessonForm::inItsWords(error.message())));
            }
        },
        use);
}

void LessonEditor::openFile(const QString &source)
{
    if (!confirmDiscard())
        return;
    change(0, [&] {
        m_draft = LessonDraft(loadLessonJson(source));
        m_saved = m_draft.json();
        m_path = source;
    });
}

bool LessonEditor::save()
{
    const QString path =
        askWhereToSave(this, Tr::tr("Save the lesson"), Tr::tr("Lesson"),
                       m_path.isEmpty() ? m_draft.text("/id") + QLatin1String(".json") : m_path);
    return !path.isEmpty() && saveTo(path);
}

// Unfinished work is saved too, and what is wrong with it is said afterwards.
bool LessonEditor::saveTo(const QString &path)
{
    if (!runOrReportFailure(this, [&] { saveLesson(path, m_draft.json()); }))
        return false;
    m_path = path;
    m_saved = m_draft.json();
    refresh();
    readDraft(
        [this](const Lesson &) { say(Tr::tr("The lesson is saved, and has no errors."), false); });
    return true;
}

bool LessonEditor::confirmDiscard()
{
    if (m_draft.json() == m_saved)
        return true;
    const Unsaved answer = askAboutUnsaved(this, m_draft.text("/title"));
    if (answer == Unsaved::Discard)
        change(0, [this] { m_draft = LessonDraft(m_saved); });
    return answer == Unsaved::Save ? save() : answer == Unsaved::Discard;
}

void LessonEditor::reject()
{
    if (confirmDiscard())
        QDialog::reject();
}

} // namespace qs
