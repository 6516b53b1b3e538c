#pragma once

#include "goal.h"
#include "scenario.h"

namespace qs {

/// What makes an exercise one student's own. It follows from the name and the lesson's id alone,
/// so that a handout and the teacher's copy agree. With no name it changes nothing.
class StudentNumbers
{
public:
    StudentNumbers(const QString &student, const QString &lesson, bool scalesTime);

    /// Letter case does not count in a name, and nor does what stands between its words.
    static QString keyOfName(const QString &student);

    const QString &student() const { return m_student; }
    /// An index below `count`.
    std::size_t pick(std::size_t count) const { return m_choice % count; }
    /// Every time is longer by the student's factor, and `stop_ms` is theirs alone.
    Scenario scenarioOf(Json scenario) const;
    /// False if no scenario of theirs has this `stop_ms`. It simulates nothing.
    bool mayHaveStop(Time stop) const;
    Goal goalOf(Goal goal) const;

private:
    void scaleTimes(Json &json, bool isTime) const;

    QString m_student;
    std::uint32_t m_choice = 0;
    std::uint32_t m_stamp = 0;
    int m_tenths = 10;
};

} // namespace qs
