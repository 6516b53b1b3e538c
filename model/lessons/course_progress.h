#pragma once

#include "json.h"

#include <QString>

#include <functional>
#include <map>

namespace qs {

/// The most help that was taken before an exercise was passed.
enum class Help : std::uint8_t {
    None,
    Hints,
    Solution,
    Unknown, ///< The file does not say.
};

/// How far the user has come in each lesson, kept in a file that several windows may share.
class CourseProgress
{
public:
    struct Standing
    {
        bool passed = false;
        Help help = Help::None;

        void take(Help more) { help = passed ? help : std::max(help, more); }
        /// Passed, and not by copying.
        bool isSolved() const { return passed && help != Help::Solution; }
    };

    struct Mark
    {
        int page = 0; ///< The one that was open last.
        Standing settings;
        Standing code;
        std::map<int, QString> predictions = {}; ///< The option that was chosen, by the page.
        Json passedWith = {}; ///< The values of the settings exercise's controls, by their paths.
    };

    static QString defaultPath();

    explicit CourseProgress(QString path) : m_path(std::move(path)) {}

    /// Throws if the file is damaged or newer. It is then left alone until `reset`.
    void load();
    Mark markOf(const QString &lesson) const;
    /// Makes the change to what the file holds by now. These two throw if it cannot be written.
    void update(const QString &lesson, const std::function<void(Mark &)> &change);
    void reset();

private:
    void whileLocked(const std::function<void()> &work) const;
    void save() const;

    QString m_path;
    std::map<QString, Mark> m_marks;
    bool m_unreadable = false;
};

/// What the list of lessons says of one.
struct LessonStanding
{
    bool isSolved = false;
    QString text; ///< Empty until it is begun.
};

LessonStanding standingOf(const CourseProgress::Mark &mark, bool hasCodingExercise,
                          bool hasSettingsExercise = true);

} // namespace qs
