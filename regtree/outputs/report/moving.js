// Zooming and dragging the diagram. Scrolling, and pinching on a touch screen, are the browser's.
import { byId } from "./dom.js";

const LEAST_ZOOM = 0.3;
const MOST_ZOOM = 2.5;
const BUTTON_ZOOM = 1.25;

/** A wheel that turns by this many pixels doubles the size. */
const PIXELS_TO_DOUBLE = 300;

/** A pointer that moves less than this many pixels is clicking, not dragging. */
const LEAST_DRAG = 5;

/** @param {HTMLElement} pane An element that scrolls, whose content is sized by --zoom. */
export function connectZoom(pane) {
  let zoom = 1;

  /**
   * Zoom, and keep one point of the pane still.
   * @param {number} factor
   */
  function zoomBy(factor, x = pane.clientWidth / 2, y = pane.clientHeight / 2) {
    const next = Math.min(Math.max(zoom * factor, LEAST_ZOOM), MOST_ZOOM);
    const left = ((pane.scrollLeft + x) * next) / zoom - x;
    const top = ((pane.scrollTop + y) * next) / zoom - y;
    zoom = next;
    pane.style.setProperty("--zoom", String(zoom));
    pane.scrollTo(left, top);
  }

  byId("zoom-in").onclick = () => zoomBy(BUTTON_ZOOM);
  byId("zoom-out").onclick = () => zoomBy(1 / BUTTON_ZOOM);
  pane.onwheel = (event) => {
    if (!event.ctrlKey) return; // a pinch on a trackpad comes as a wheel with Ctrl
    event.preventDefault();
    const { left, top } = pane.getBoundingClientRect();
    zoomBy(2 ** (-event.deltaY / PIXELS_TO_DOUBLE), event.clientX - left, event.clientY - top);
  };
}

/** @param {HTMLElement} pane An element that scrolls. */
export function connectDragging(pane) {
  /** @type {{ x: number, y: number, left: number, top: number } | null} */
  let start = null;
  pane.onpointerdown = (event) => {
    const isOnScrollBar = event.target === pane && event.offsetX >= pane.clientWidth;
    const isBelow = event.target === pane && event.offsetY >= pane.clientHeight;
    if (event.pointerType !== "mouse" || isOnScrollBar || isBelow) return;
    start = { x: event.clientX, y: event.clientY, left: pane.scrollLeft, top: pane.scrollTop };
  };
  pane.onpointermove = (event) => {
    if (!event.buttons) start = null;
    if (!start) return;
    const across = event.clientX - start.x;
    const down = event.clientY - start.y;
    if (Math.hypot(across, down) < LEAST_DRAG) return;
    pane.setPointerCapture(event.pointerId); // so that letting go does not click a box
    pane.scrollTo(start.left - across, start.top - down);
  };
  pane.onpointerup = () => (start = null);
}
