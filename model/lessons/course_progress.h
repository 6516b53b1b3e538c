#pragma once

#include <QString>

#include <map>

namespace qs {

/// How far the user has come in each lesson, kept in a file.
class CourseProgress
{
public:
    struct Mark
    {
        int page = 0; ///< The one that was open last.
        bool passed = false;
    };

    static QString defaultPath();

    explicit CourseProgress(QString path) : m_path(std::move(path)) {}

    /// Throws if the file is damaged or newer. It is then left alone until `reset`.
    void load();
    Mark markOf(const QString &lesson) const;
    /// These two throw if the file cannot be written.
    void mark(const QString &lesson, Mark mark);
    void reset();

private:
    void save() const;

    QString m_path;
    std::map<QString, Mark> m_marks;
    bool m_unreadable = false;
};

} // namespace qs
