#pragma once

#include "code_files.h"
#include "controls.h"
#include "hand_scheduler.h"

class QPushButton;

namespace qs {

class CodeResults;
class MarkedCode;

/// The Code view: the program, what it is doing at the playhead, and its checks.
class CodePanel final : public Card
{
    Q_OBJECT

public:
    explicit CodePanel(CodeFiles &files);

signals:
    /// The user wants the keys to work the run again.
    void leaveAsked();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    /// What the line under the text says, and perhaps offers.
    struct Message
    {
        QString text;
        QPalette::ColorRole role = QPalette::PlaceholderText;
        QString offer = {};
        std::function<void()> accept = {};
        bool hasCode = false; ///< Between backticks.
    };

    QWidget *makeTools();
    QWidget *makeMessageRow();
    Message message() const;
    std::optional<Message> messageAboutCheck() const;
    Message messageAboutRun() const;
    void refresh();

    CodeFiles &m_files;
    CodeSession &m_session;
    HandScheduler m_scheduler;
    MarkedCode *m_text;
    CodeResults *m_results;
    QPushButton *m_name;
    QPushButton *m_examples;
    QAction *m_run;
    QAction *m_check;
    WrappedLabel *m_message;
    QPushButton *m_offer;
    int m_percentChecked = 0;
};

} // namespace qs
