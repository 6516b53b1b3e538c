#pragma once

#include "navigator.h"

#include <QWidget>

class QLineEdit;

namespace qs {

class PresetList;
class HomeCard;

/// Home: the four starting points and the last lesson or file, beside the presets.
class StartPage final : public QWidget
{
    Q_OBJECT

public:
    explicit StartPage(Navigator &navigator);

    void focusSearch();

signals:
    /// A file, or the path of a preset.
    void documentChosen(const QString &source);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void showEvent(QShowEvent *event) override;

private:
    QWidget *makeWays();
    QWidget *makePresets();
    void offerLastWork();
    void continueLastWork();
    void openDocument(const QString &source);

    Navigator &m_navigator;
    HomeCard *m_continue;
    HomeCard *m_learn;
    QLineEdit *m_search;
    PresetList *m_presets;
};

} // namespace qs
