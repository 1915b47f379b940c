using System;
using System.Web.Mvc;
using Parking.Data;
using Parking.Models;

namespace Parking.Controllers
{
    // Residents' parking permits. The status codes are those of the old Access database.
    public class PermitController : Controller
    {
        private readonly Wardens wardens = new Wardens();

        public ActionResult Renew(int id, int months)
        {
            var p = PermitStore.Find(id);
            if (p != null)
            {
                if (p.Status != 3)
                {
                    // price for the zone and the car
                    decimal t = 8;
                    if (p.Zone == "A")
                    {
                        t = 14;
                    }
                    if (p.Emissions > 185)
                    {
                        t = t + 5;
                    }
                    t = t * months;
                    if (months >= 12)
                    {
                        t = t * 0.9m; // annual discount
                    }

                    if (IsLate(p))
                    {
                        t = t + 25; // late fee
                    }
                    var q = new Quote();
                    q.Plate = p.Plate.ToUpper();
                    q.Fee = t;
                    return View("Renew", q);
                }
                else
                {
                    return View("Suspended");
                }
            }
            else
            {
                return HttpNotFound();
            }
        }

        [HttpPost]
        public ActionResult Cancel(int id)
        {
            var p = PermitStore.Find(id);
            if (p == null)
            {
                return HttpNotFound();
            }
            if (p.Status == 3) // suspended
            {
                return View("Suspended");
            }
            PermitStore.SetStatus(id, 9); // cancelled
            wardens.Tell(p.Plate);
            return RedirectToAction("Index", "Home");
        }

        private static bool IsLate(Permit permit)
        {
            return permit.Expires < DateTime.Now;
        }
    }
}
