#pragma once

#include <QWidget>

#include <functional>
#include <optional>

class QLabel;
class QSlider;

namespace qs {

/// A labelled slider over a few useful values.
class SliderRow final : public QWidget
{
    Q_OBJECT

public:
    using Describe = std::function<QString(double)>;

    SliderRow(const QString &label, std::vector<double> stops, Describe describe);

    /// The knob goes to the nearest stop; the text says the exact value.
    void setValue(double value);
    /// From now on, any other value is marked.
    void setDefault(std::optional<double> value) { m_default = value; }

signals:
    void chosen(double value);

private:
    std::vector<double> m_stops;
    Describe m_describe;
    QLabel *m_text;
    QSlider *m_slider;
    QLabel *m_mark;
    std::optional<double> m_default;
};

} // namespace qs
