#pragma once

#include "controls.h"
#include "thumbnail.h"

namespace qs {

/// A large button on Home, with a picture, a title and a sentence. It is as high as that wraps.
class HomeCard final : public QPushButton
{
    Q_OBJECT

public:
    HomeCard(const char *name, HomeIcon icon, const QString &title, const QString &text);

    void describe(HomeIcon icon, const QString &text);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    HomeIcon m_emblem;
    QWidget *m_picture; ///< Only holds its place.
    WrappedLabel *m_text;
};

} // namespace qs
