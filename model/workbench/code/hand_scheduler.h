#pragma once

#include "code_session.h"

namespace qs {

/// Lets the user be the scheduler of the draft. Each choice runs the program again from its start,
/// with all the choices so far.
class HandScheduler final : public QObject
{
    Q_OBJECT

public:
    struct Outcome
    {
        QString text;
        bool isFault = false;
    };

    explicit HandScheduler(CodeSession &session);

    CodeSession &session() const { return m_session; }
    /// The run on screen is one of the draft, by hand.
    bool isActive() const;
    /// Those that the run on screen has.
    const std::vector<SchedulerChoice> &choices() const;
    /// What may happen next. There is nothing while the playhead is short of the end.
    std::vector<SchedulerChoice> offers() const;
    bool hasOffers() const { return !offersAtEnd().empty(); }
    /// What the choices have led to.
    Outcome outcome() const;

    void begin() { m_session.runByHand(); }
    void choose(const SchedulerChoice &choice);
    void undo();

private:
    std::vector<SchedulerChoice> offersAtEnd() const;
    void replay(std::vector<SchedulerChoice> choices);
    void showEnd();

    CodeSession &m_session;
    ViewState &m_view;
    bool m_awaitsRun = false;
};

} // namespace qs
