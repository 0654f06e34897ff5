// Lets any module ask for the page to be drawn again, without importing the views.

export const redraw = () => window.dispatchEvent(new Event('redraw'));
