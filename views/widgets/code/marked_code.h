#pragma once

#include "code_edit.h"
#include "code_session.h"

#include <map>

namespace qs {

class Canvas;

/// The edited program, with the jobs that wait at each line at the playhead, and the line that
/// failed.
class MarkedCode final : public CodeEdit
{
    Q_OBJECT

public:
    enum class Part : std::uint8_t {
        Draft,
        Caller, ///< Queuescope's own, which cannot be edited. Its lines follow the draft's.
    };

    explicit MarkedCode(CodeSession &session, Part part = Part::Draft);

    /// `7: job 4, job 5` for each line at which something waits.
    QStringList marksInWords() const;

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    bool paintInGutter(QPainter &painter, int line, const QRectF &cell, double room) override;

private:
    struct LineMark
    {
        std::vector<ProgramLog::Wait> named; ///< Those with a job or a thread, requests first.
        int others = 0;
        int requests = 0; ///< Among them all.

        bool has(JobId job) const
        {
            return job != JobId::None && std::ranges::count(named, job, &ProgramLog::Wait::job) > 0;
        }
    };

    enum class Naming : std::uint8_t { Full, WithoutThread, Number };

    void showDraft();
    void showCaller();
    QString nameOf(const ProgramLog::Wait &wait, Naming naming) const;
    std::vector<ProgramLog::Wait> waitsShown() const;
    int lineOfStep() const;
    void refresh();
    void revealSelected();
    bool hasRoomForMark(double room) const { return room >= 48 * zoom(); }
    void paintPill(Canvas &canvas, const QRectF &pill, const QString &text, bool isRequest,
                   bool isSelected) const;
    void paintMark(Canvas &canvas, const LineMark &mark, const QRectF &line, double textEnd);

    CodeSession &m_session;
    ViewState &m_state;
    std::string m_shownName;
    std::map<int, LineMark> m_marks;   ///< By line.
    Position m_position = kNoPosition; ///< Of those marks.
    std::optional<std::size_t> m_step; ///< Of those marks, if it was stepped to or chosen.
    int m_failedLine = 0;
    int m_stepLine = 0; ///< Where the task of that step has stopped.
    bool m_hasRevealedMark = false;
    std::vector<std::pair<QRectF, JobId>> m_pills;
};

} // namespace qs
