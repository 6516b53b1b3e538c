#include "student_numbers.h"

#include "scenario_reader.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QtEndian>

namespace qs {

StudentNumbers::StudentNumbers(const QString &student, const QString &lesson, bool scalesTime)
    : m_student(printable(student))
{
    if (student.isEmpty())
        return;
    const QByteArray hash = QCryptographicHash::hash((lesson + u'/' + keyOfName(student)).toUtf8(),
                                                     QCryptographicHash::Sha256);
    const auto word = [&](qsizetype index) {
        return qFromBigEndian<std::uint32_t>(hash.sliced(4 * index).constData());
    };
    m_choice = word(0);
    m_stamp = 1 + word(1) % 1'000'000'000;
    if (scalesTime)
        m_tenths = 11 + static_cast<int>(word(2) % 10);
}

QString StudentNumbers::keyOfName(const QString &student)
{
    static const QRegularExpression gaps(QStringLiteral(R"([\s_.-]+)"));
    return student.normalized(QString::NormalizationForm_KC)
        .toCaseFolded()
        .replace(gaps, QStringLiteral(" "))
        .trimmed();
}

void StudentNumbers::scaleTimes(Json &json, bool isTime) const
{
    if (json.is_number() && isTime)
        json = jsonNumber(json.get<double>() * m_tenths / 10);
    if (!json.is_structured())
        return;
    for (const auto &entry : json.items())
        scaleTimes(
            entry.value(),
            isTime || QString::fromStdString(entry.key()).endsWith(u"_ms", Qt::CaseInsensitive));
}

Scenario StudentNumbers::scenarioOf(Json scenario) const
{
    if (m_tenths != 10)
        scaleTimes(scenario, false);
    Scenario own = readScenario(scenario);
    if (m_student.isEmpty())
        return own;
    // A stop that the teacher has set moves by less than a second.
    own.stop = own.stop < Scenario().stop ? own.stop + Time(1 + m_stamp % 999'999)
                                          : Scenario().stop + std::chrono::milliseconds(m_stamp);
    return own;
}

bool StudentNumbers::mayHaveStop(Time stop) const
{
    return stop < Scenario().stop || stop == Scenario().stop + std::chrono::milliseconds(m_stamp);
}

Goal StudentNumbers::goalOf(Goal goal) const
{
    if (goal.figure.unit == Unit::Ms && m_tenths != 10)
        goal.value = goal.value * m_tenths / 10;
    return goal;
}

} // namespace qs
