#pragma once

#include "controls.h"

namespace qs {

/// A button whose text wraps, with a mark at its left and perhaps a remark at its right. A flat
/// one is a row of a list, and has an outline only under the pointer or with the focus.
class ChoiceButton final : public QPushButton
{
public:
    ChoiceButton(const QString &text, int padding, const QString &remark = {}, Type type = {15});

    void setMark(std::optional<Glyph> mark);
    /// Before the text, in a column that is as wide for 9 as for 10.
    void setNumber(int number);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::optional<Glyph> m_mark;
};

} // namespace qs
