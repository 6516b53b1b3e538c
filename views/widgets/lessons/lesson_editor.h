#pragma once

#include "lesson_draft.h"
#include "tutor.h"

#include <QDialog>

class QBoxLayout;

class QListWidget;

namespace qs {

class WrappedLabel;

/// Writes a lesson from the runs in the main window, which stays in use beside it.
class LessonEditor final : public QDialog
{
    Q_OBJECT

public:
    LessonEditor(Tutor &tutor, QWidget *parent);

    void openFile(const QString &source);
    bool saveTo(const QString &path);
    /// Asks about unsaved changes.
    bool confirmDiscard();
    void reject() override;

signals:
    /// The tutor is about to show the lesson.
    void previewing();
    void failed(const QString &message);

private:
    QPushButton *addButton(QBoxLayout &row, const char *name, const QString &text,
                           const std::function<void()> &act);
    void makePageButtons(QBoxLayout &column);
    void makeFileButtons(QBoxLayout &row);
    LessonDraft::Shot shotOfScreen() const;
    /// Makes a change that may be refused, and then shows that row of the list.
    void change(int row, const std::function<void()> &act);
    void listPages(int row);
    void showPage();
    void refresh();
    void say(const QString &text, bool isProblem);
    void readDraft(const std::function<void(Lesson)> &use);
    bool save();
    bool isOnStep() const;
    bool isOnExercise() const;

    Tutor &m_tutor;
    LessonDraft m_draft;
    Json m_saved;
    QString m_path;
    QListWidget *m_list;
    QBoxLayout *m_formHolder;
    QWidget *m_form = nullptr;
    WrappedLabel *m_facts;
    WrappedLabel *m_status;
    std::vector<std::function<void()>> m_refreshers;
    Task m_reader;
};

} // namespace qs
